import { expect, test } from 'vitest';
import { migrate } from './migrate.js';

const V1 = '@modelcontextprotocol/sdk';
const manifest = (more = {}) =>
  JSON.stringify({ type: 'module', main: 'main.js', dependencies: { [V1]: '^1.32.3' }, ...more }, null, 2);
const SERVER = `import { McpServer } from '${V1}/server/mcp.js';
export const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.tool('open', () => ({ content: [] }));
`;
const TASKS = `import { InMemoryTaskStore } from '${V1}/experimental/tasks';\nexport const store = new InMemoryTaskStore();\n`;
const changed = ({ changes }) => changes.map(({ path }) => path);
const left = ({ findings }) =>
  findings.filter(({ status }) => status !== 'fixed').map(({ path, status, rule }) => `${path} ${status} ${rule}`);
const declared = (text) => Object.keys(JSON.parse(text).dependencies);

test('code that is linked to experimental tasks stays on v1 as a whole', () => {
  const { plan } = migrate({
    'package.json': manifest(),
    'main.js': `import './tasks.js';\n${SERVER}`,
    'tasks.js': TASKS,
  });
  expect(changed(plan)).toEqual([]);
  expect(plan.packages).toMatchObject([{ heldBack: 'v2 has no experimental tasks' }]);
  expect(left(plan)).toEqual(['tasks.js todo imports']);
});

test.each([
  ['--partial', `import './tasks.js';\n${SERVER}`, { partial: true }],
  ['no link between them', SERVER, {}],
])('with %s the rest moves, and v1 stays declared', (_, main, options) => {
  const { plan, after } = migrate({ 'package.json': manifest(), 'main.js': main, 'tasks.js': TASKS }, options);
  expect(changed(plan)).toEqual(['main.js', 'package.json']);
  expect(declared(after['package.json'])).toEqual([V1, '@modelcontextprotocol/server']);
  expect(left(plan)).toEqual(['tasks.js todo imports']);
});

test('a member that has to stay does not hold the others', () => {
  const { plan } = migrate({
    'package.json': '{ "workspaces": ["a", "b"] }',
    'a/package.json': manifest({ name: 'a' }),
    'a/main.js': TASKS,
    'b/package.json': manifest({ name: 'b' }),
    'b/main.js': SERVER,
  });
  expect(changed(plan)).toEqual(['b/main.js', 'b/package.json']);
});

test('v1 stays declared while a dependency has it as a peer', () => {
  const { after } = migrate({
    'package.json': manifest({ devDependencies: { inspector: '1.0.0' } }),
    'node_modules/inspector/package.json': JSON.stringify({ version: '1.0.0', peerDependencies: { [V1]: '^1' } }),
    'main.js': SERVER,
  });
  expect(declared(after['package.json'])).toEqual([V1, '@modelcontextprotocol/server']);
});

test('what a skipped rule would fix is left to do', () => {
  const { plan, after } = migrate({ 'package.json': manifest(), 'main.js': SERVER }, { skip: ['register-methods'] });
  expect(after['main.js']).toContain("server.tool('open'");
  expect(left(plan)).toEqual(['main.js todo register-methods']);
});

test.each([
  ['1.22.0', 'JSONRPCResultResponseSchema as JSONRPCResponseSchema'],
  ['1.25.3', '{ JSONRPCResponseSchema }'],
])('a name gets the meaning that it had in the locked version %s', (version, expected) => {
  const { after } = migrate({
    'package.json': manifest({ dependencies: { [V1]: '^1.0.0' } }),
    'yarn.lock': `"${V1}@^1.0.0":\n  version "${version}"\n`,
    'main.js': `export { JSONRPCResponseSchema } from '${V1}/types.js';\n`,
  });
  expect(after['main.js']).toContain(expected);
});

test('a catalog of bun gains the v2 package and loses v1', () => {
  const { after } = migrate({
    'package.json': JSON.stringify({ workspaces: { packages: ['a'], catalog: { [V1]: '^1.32.3' } } }, null, 2),
    'a/package.json': manifest({ name: 'a', dependencies: { [V1]: 'catalog:' } }),
    'a/main.js': SERVER,
  });
  expect(JSON.parse(after['package.json']).workspaces.catalog).toEqual({ '@modelcontextprotocol/server': '^2.6.0' });
  expect(JSON.parse(after['a/package.json']).dependencies).toEqual({ '@modelcontextprotocol/server': 'catalog:' });
});

test('a server is followed through tsconfig paths into a file that imports no SDK', () => {
  const { after } = migrate({
    'package.json': manifest(),
    'tsconfig.json': '{ "compilerOptions": { /* aliases */ "paths": { "~/*": ["./src/*"] } } }',
    'src/server.ts': SERVER,
    'src/tools.ts': "import { server as shop } from '~/server';\nshop.prompt('greet', () => ({ messages: [] }));\n",
  });
  expect(after['src/tools.ts']).toContain("shop.registerPrompt('greet', {}, ");
});

test('a transport for each request is not taken for a shared one when a helper handles the request', () => {
  const main = `import { createServer } from 'node:http';
import { McpServer } from '${V1}/server/mcp.js';
import { StreamableHTTPServerTransport } from '${V1}/server/streamableHttp.js';

const handle = (transport, req, res) => transport.handleRequest(req, res);

createServer(async (req, res) => {
  let transport;
  try {
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await new McpServer({ name: 'shop', version: '1.0.0' }).connect(transport);
    await handle(transport, req, res);
  } finally {
    await transport?.close();
  }
}).listen(3000);
`;
  expect(left(migrate({ 'package.json': manifest(), 'main.js': main }).plan)).toEqual([]);
});
