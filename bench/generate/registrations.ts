// The v1 calls that a migration has to rewrite.
import { type Draft, indent } from './draft.js';

const ARGUMENTS = Object.entries({
  key: 'z.string().min(3)',
  title: "z.string().describe('Words from the title')",
  pageSize: 'z.number().int().positive().max(50).default(10)',
  format: "z.enum(['book', 'audio', 'film']).optional()",
  labels: 'z.array(z.string()).max(8).optional()',
  overdue: 'z.boolean().default(false)',
  period: 'z.object({ start: z.string(), end: z.string() }).optional()',
});

const answer = (text: string): string => `return { content: [{ type: 'text', text: ${text} }] };`;

const PLAIN_BODIES: ((call: string) => string)[] = [
  (call) => `const found = await ${call};\n${answer('JSON.stringify({ found })')}`,
  (call) => `try {
  const { length } = await ${call};
  ${answer("length + ' entries'")}
} catch (cause) {
  return { content: [{ type: 'text', text: \`Failed: \${cause}\` }], isError: true };
}`,
  (call) => `const found = await ${call};
// A slow search may have been cancelled by now.
if (extra.signal.aborted) throw new Error(\`Request \${extra.requestId} was cancelled\`);
${answer('String(found)')}`,
  (call) => `const found = await ${call};
await extra.sendNotification({ method: 'notifications/message', params: { level: 'debug', data: { found } } });
${answer("extra.authInfo?.scopes.join(' ') ?? 'guest'")}`,
];

/** The one body that makes its file import from the SDK. */
const throwingBody = (call: string): string => `const [first] = await ${call};
if (!first) throw new McpError(ErrorCode.InvalidRequest, 'No entry fits');
${answer('JSON.stringify(first)')}`;

function block(lines: string[]): string {
  return `{\n${indent(lines.map((line) => `${line},`).join('\n'))}\n}`;
}

/** One tool, in any of v1's common forms. `work` is the function that its handler calls. */
export function tool(draft: Draft, server: string, work: string, mayImportSdk = true): string {
  const name = draft.uniqueName();
  const description = `'Looks up the ${name} entries of the library catalogue'`;
  const fields = draft.someOf(ARGUMENTS, 5);
  const shape = block(fields.map(([key, schema]) => `${key}: ${schema}`));
  const [method, ...middle] = draft.oneOf([
    ['tool', description],
    ['tool', shape],
    ['tool', description, shape],
    ['tool', description, shape],
    ['tool', description, shape, '{ idempotentHint: true }'],
    ['registerTool', block([`description: ${description}`, `inputSchema: ${shape}`])],
  ]);
  const hasInput = middle.some((it) => it !== description);
  const input = hasInput ? draft.oneOf(['input', `{ ${fields.map(([key]) => key).join(', ')} }`]) : '';
  const body = draft.oneOf(mayImportSdk ? [...PLAIN_BODIES, throwingBody] : PLAIN_BODIES)(`${work}(${input})`);
  const parameters = [input, body.includes('extra.') ? 'extra' : ''].filter(Boolean).join(', ');
  const handler = `async (${parameters}) => {\n${indent(body)}\n}`;
  draft.registrations++;
  return `${server}.${method}(\n${indent([`'${name}'`, ...middle, handler].join(',\n'))},\n);`;
}

export function promptOrResource(draft: Draft, server: string): string {
  const name = draft.uniqueName();
  draft.registrations++;
  return draft.chance(50)
    ? `${server}.prompt('${name}', { genre: z.string() }, async ({ genre }) => ({
  messages: [{ role: 'user', content: { type: 'text', text: 'Recommend some ' + genre } }],
}));`
    : `${server}.resource('${name}', 'library://${name}', ({ href }) => ({
  contents: [{ uri: href, mimeType: 'text/plain', text: 'open' }],
}));`;
}

/** The two handlers of a low-level server that offers `count` tools. */
export function requestHandlers(draft: Draft, server: string, work: string, count: number): string[] {
  const names = Array.from({ length: count }, () => draft.uniqueName());
  const listed = names.map((name) =>
    block([`name: '${name}'`, "inputSchema: { type: 'object', properties: { key: { type: 'string' } } }"]),
  );
  const cases = names.map((name) => `case '${name}': {\n${indent(draft.oneOf(PLAIN_BODIES)(`${work}(input)`))}\n}`);
  draft.registrations += 2;
  return [
    `${server}.setRequestHandler(ListToolsRequestSchema, async () => ({
  tools: [\n${indent(indent(listed.join(',\n')))},\n  ],
}));`,
    `${server}.setRequestHandler(CallToolRequestSchema, async (request, extra) => {
  const { name, arguments: input } = request.params;
  switch (name) {\n${indent(indent(cases.join('\n')))}\n  }
  throw new McpError(ErrorCode.MethodNotFound, \`No tool is named \${name}\`);
});`,
  ];
}
