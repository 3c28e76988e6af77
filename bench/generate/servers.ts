// The files that use the SDK: tool modules, entry points and a client.
import { type Draft, type Export, importOf, indent, repeat } from './draft.js';
import { promptOrResource, requestHandlers, tool } from './registrations.js';

export const SDK = '@modelcontextprotocol/sdk';

const V1_MODULES = {
  'client/index.js': ['Client'],
  'client/stdio.js': ['StdioClientTransport'],
  'server/index.js': ['Server'],
  'server/mcp.js': ['McpServer'],
  'server/stdio.js': ['StdioServerTransport'],
  'server/streamableHttp.js': ['StreamableHTTPServerTransport'],
  'types.js': ['CallToolRequestSchema', 'CallToolResultSchema', 'ErrorCode', 'ListToolsRequestSchema', 'McpError'],
};

const OVER_HTTP = `const app = express().use(express.json());
app.post('/mcp', async (request, response) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on('close', () => void transport.close());
  await createServer().connect(transport);
  await transport.handleRequest(request, response, request.body);
});
app.listen(3000, '127.0.0.1');`;

export interface ServerPlan {
  folder: string;
  /** The functions that handlers call. */
  work: Export[];
  modules: number;
  toolsPerModule: [low: number, high: number];
  api?: 'low-level';
  transport?: 'http';
  /** The specifier of another package's `Host` type, to use in place of one's own. */
  hostModule?: string;
}

/** Adds a file with the SDK and zod imports that its code needs. */
function addSdkSource(draft: Draft, path: string, imports: string[], ...blocks: string[]): void {
  const code = blocks.join('\n').replace(/«.*?»/gs, draft.flavour.language === 'ts' ? '$&' : '');
  const fromSdk = Object.entries(V1_MODULES).flatMap(([module, names]) => {
    const used = names.filter((name) => new RegExp(`\\b${name}\\b`).test(code));
    const isType = used.every((name) => name.endsWith('Server') && !code.includes(`new ${name}`));
    return used.length > 0 ? `import ${isType ? 'type ' : ''}{ ${used.join(', ')} } from '${SDK}/${module}';` : [];
  });
  const zod = /\bz\./.test(code) ? ["import { z } from 'zod';"] : [];
  draft.addSource(path, [...fromSdk, ...zod, ...imports], ...blocks);
}

function newServer(draft: Draft, api?: 'low-level'): string {
  const info = `{ name: '${draft.uniqueName()}', version: '1.0.0' }`;
  return `const server = ${api ? `new Server(${info}, { capabilities: { tools: {} } })` : `new McpServer(${info})`};`;
}

/** Some modules get the server inside another object, and never name the SDK. */
function addToolModule(draft: Draft, plan: ServerPlan): Export & { argument: string } {
  const stem = draft.uniqueName();
  const [name, path, work] = [`offer_${stem}`, `${plan.folder}/tools/${stem}.ts`, draft.oneOf(plan.work)];
  const isHosted = !plan.api && draft.chance(30);
  const server = isHosted ? 'host.mcp' : draft.oneOf(['server', 'mcp']);
  const count = draft.integer(...plan.toolsPerModule);
  const calls = plan.api
    ? requestHandlers(draft, server, work.name, count)
    : repeat(count, () => tool(draft, server, work.name, !isHosted));
  if (!plan.api && draft.chance(30)) calls.push(promptOrResource(draft, server));
  const parameter = isHosted ? 'host«: Host»' : `${server}«: ${plan.api ? 'Server' : 'McpServer'}»`;
  const host = isHosted ? [`«import type { Host } from '${plan.hostModule ?? '../host.js'}';»`] : [];
  const code = `export function ${name}(${parameter})«: void» {\n${indent(calls.join('\n\n'))}\n}`;
  addSdkSource(draft, path, [importOf(work, path), ...host], code);
  return { name, path, argument: isHosted ? "{ mcp: server, locale: 'en' }" : 'server' };
}

export function addServer(draft: Draft, plan: ServerPlan): void {
  const entry = `${plan.folder}/index.ts`;
  if (!plan.hostModule && !plan.api && draft.flavour.language === 'ts') {
    addSdkSource(
      draft,
      `${plan.folder}/host.ts`,
      [],
      'export interface Host {\n  mcp: McpServer;\n  locale: string;\n}',
    );
  }
  const modules = repeat(plan.modules, () => addToolModule(draft, plan));
  const imports = modules.map((module) => importOf(module, entry));
  const calls = modules.map(({ name, argument }) => `${name}(${argument});`);
  // A low-level server has one handler for each method, so the environment picks one module.
  const offers = plan.api ? calls.map((call, index) => `if (process.env.PART === '${index}') ${call}`) : calls;
  const setUp = [newServer(draft, plan.api), ...offers].join('\n');
  if (plan.transport) {
    const factory = `function createServer()«: McpServer» {\n${indent(setUp)}\n  return server;\n}`;
    addSdkSource(draft, entry, ["import express from 'express';", ...imports], factory, OVER_HTTP);
  } else addSdkSource(draft, entry, imports, setUp, 'await server.connect(new StdioServerTransport());');
}

export function addOneFileServer(draft: Draft, path: string, work: Export, tools: number): void {
  const calls = repeat(tools, () => tool(draft, 'server', work.name));
  const connect = 'await server.connect(new StdioServerTransport());';
  addSdkSource(draft, path, [importOf(work, path)], newServer(draft), ...calls, connect);
}

export function addClient(draft: Draft, path: string): void {
  const code = `const probe = new Client({ name: 'probe', version: '1.0.0' });
await probe.connect(new StdioClientTransport({ command: process.argv[2] }));
const { tools } = await probe.listTools();
console.log(await Promise.all(tools.map((it) => probe.callTool({ name: it.name }, CallToolResultSchema))));
await probe.close();`;
  addSdkSource(draft, path, [], code);
}
