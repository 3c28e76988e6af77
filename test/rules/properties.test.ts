import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import fc from 'fast-check';
import ts from 'typescript';
import { afterAll, expect, test } from 'vitest';
import { commentsOf, migrate, writeFiles } from './migrate.js';

const SETTINGS = { seed: 20_260_728, numRuns: 200, endOnFailure: true };
const MANIFEST = '{ "type": "module", "dependencies": { "@modelcontextprotocol/sdk": "^1.32.3", "zod": "^4.2.0" } }';
const HEAD = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
export const server = new McpServer({ name: 'shop', version: '1.0.0' });
const ABOUT = 'from a constant';
const FIELDS = { day: z.string().describe('A day') };
const HINTS = { readOnlyHint: true };
const fields = () => ({ count: z.number().min(1).optional() });
`;

// Each comment gets a number of its own afterwards, so that a lost one cannot hide behind its twin.
const gap = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom('', ' ', '\n', '\n\t\t', '\n\n  ') },
  fc.constantFrom(' /* § */ ', ' // §\n', '\n/** §, (x) */\n  '),
);
const spaced = (...tokens) =>
  fc
    .tuple(...tokens.flatMap((token) => [gap, typeof token === 'string' ? fc.constant(token) : token]))
    .map((parts) => parts.join(''));
const disguised = (value, type) =>
  fc.oneof(
    value,
    value,
    spaced('(', value, ')'),
    value.map((it) => `(${it}) as ${type}`),
    value.map((it) => `(${it}) satisfies ${type}`),
    value.map((it) => `(${it})!`),
  );

const description = disguised(
  fc.constantFrom("'plain'", '"it\'s // no comment"', '`two\n  lines`', 'ABOUT', "ABOUT + '!'"),
  'string',
);
const shape = disguised(
  fc.oneof(
    fc.constantFrom('{}', 'FIELDS', 'fields()'),
    spaced('{', 'sku', ':', 'z.string()', ',', '...FIELDS', '}'),
    spaced('{', 'on: z.boolean().default(true)', ',', '}'),
  ),
  'z.ZodRawShape',
);
const annotations = disguised(fc.oneof(fc.constant('HINTS'), spaced('{', "title: 'Shop'", '}')), '{ title?: string }');
const context = fc.oneof(
  fc.constant(['', "'none'"]),
  spaced('extra', '.', 'signal', '.aborted').map((read) => ['extra', `typeof (${read})`]),
  spaced('(extra as typeof extra)', '?.', 'requestId').map((read) => ['extra', `typeof (${read})`]),
  spaced('{', 'requestId', ':', 'id', ',', 'sessionId', ',', 'authInfo', ',', 'signal', '}').map((pattern) => [
    pattern,
    '[typeof id, sessionId, authInfo, signal.aborted].join()',
  ]),
);
const optional = (value) => fc.option(value, { nil: undefined, freq: 3 });

const program = fc
  .tuple(
    optional(description),
    optional(shape),
    optional(annotations),
    context,
    fc.constantFrom('', ','),
    fc.constantFrom('.tool', '?.tool', "['tool']"),
  )
  .chain(([about, fields, hints, [parameter, text], comma, method]) => {
    const handler = `async (${fields ? '_args, ' : ''}${parameter}) => ({ content: [{ type: 'text', text: ${text} }] })`;
    const list = ["'sell'", about, fields, hints, handler]
      .filter(Boolean)
      .flatMap((it, index) => (index === 0 ? [it] : [',', it]));
    return spaced('server', method, '(', ...list, comma, ')');
  })
  .map((call) => {
    let count = 0;
    return `${HEAD}${call.replaceAll('§', () => `note ${count++}`)};\n`;
  });

const filesOf = (text) => ({ 'package.json': MANIFEST, 'main.ts': text });
const transpile = (text) =>
  ts.transpileModule(text, { reportDiagnostics: true, compilerOptions: { target: 'es2022', module: 'esnext' } });

test('the output parses, keeps every comment, is finished, and does not change again', () => {
  fc.assert(
    fc.property(program, (text) => {
      const { plan, after } = migrate(filesOf(text));
      expect(plan.findings.filter(({ status }) => status !== 'fixed')).toEqual([]);
      expect(transpile(after['main.ts']).diagnostics.map(({ messageText }) => messageText)).toEqual([]);
      expect(commentsOf(after['main.ts']).sort()).toEqual(commentsOf(text).sort());
      expect(migrate(after).plan.changes).toEqual([]);
    }),
    SETTINGS,
  );
});

// Below node_modules, so that the packages resolve and Node itself loads the files.
mkdirSync('node_modules/.cache', { recursive: true });
const folder = resolve(mkdtempSync('node_modules/.cache/properties-'));
afterAll(() => rmSync(folder, { recursive: true }));
let loaded = 0;

async function observe(text) {
  const name = `server-${loaded++}.mjs`;
  writeFiles(folder, { [name]: transpile(text).outputText });
  const { server } = await import(join(folder, name));
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'till', version: '1.0.0' });
  await Promise.all([server.connect(far), client.connect(near)]);
  const [{ name: tool, description, annotations, inputSchema }] = (await client.listTools()).tools;
  const { content } = await client.callTool({ name: tool, arguments: { sku: 'a', day: 'monday' } });
  await client.close();
  return {
    tool,
    description,
    annotations,
    properties: inputSchema.properties ?? {},
    required: inputSchema.required,
    content,
  };
}

test('the same registration lists and answers the same on v1 and v2', async () => {
  await fc.assert(
    fc.asyncProperty(program, async (text) => {
      expect(await observe(migrate(filesOf(text)).after['main.ts'])).toEqual(await observe(text));
    }),
    { ...SETTINGS, numRuns: 100 },
  );
});
