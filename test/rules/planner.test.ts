import { expect, test, vi } from 'vitest';
import { migrate, rules } from './migrate.js';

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

const REGISTERS = "export const register = (host) => host.tool('close', () => ({ content: [] }));\n";
const held = ({ held }) => held.map(({ path, because }) => `${path} < ${because}`);

test('the plan names each file that stays on v1, and the file that it waits for', () => {
  const { plan } = migrate({
    'package.json': manifest(),
    'main.js': `import './tasks.js';\n${SERVER}`,
    'tasks.js': TASKS,
  });
  expect(held(plan)).toEqual(['main.js < tasks.js', 'tasks.js < tasks.js']);
});

test.each([
  ['a mock in a set-up file', 'setup.js', `import { vi } from 'vitest';\nvi.mock('${V1}/server/mcp.js');\n`],
  [
    'an augmentation',
    'auth.ts',
    `export {};\ndeclare module '${V1}/server/auth/types.js' { interface AuthInfo { team: string } }\n`,
  ],
  ['a file that is loaded by a computed name', 'plugins/shop.js', SERVER],
])('%s stays with the code that it acts on', (_, path, text) => {
  const main = `${TASKS}await import('./plugins/' + process.argv[2]);\n`;
  expect(changed(migrate({ 'package.json': manifest(), 'main.js': main, [path]: text }).plan)).toEqual([]);
});

test('a file outside the paths holds the server that it registers on, and not one that it only talks to', () => {
  const files = { 'package.json': manifest(), 'src/main.js': SERVER };
  const talks = `import { Client } from '${V1}/client/index.js';\nimport '../src/main.js';\nawait new Client({ name: 'a', version: '1' }).ping();\n`;
  const registers = "import { server } from '../src/main.js';\nserver.tool('more', () => ({ content: [] }));\n";
  expect(changed(migrate({ ...files, 'test/a.js': talks }, { paths: ['src'] }).plan)).toEqual([
    'src/main.js',
    'package.json',
  ]);
  expect(changed(migrate({ ...files, 'test/a.js': registers }, { paths: ['src'] }).plan)).toEqual([]);
});

test.each([
  [
    "uses v1's methods",
    { 'node_modules/kit/package.json': '{}', 'node_modules/kit/index.js': REGISTERS.replaceAll('host', 'server') },
    [],
  ],
  ['is not installed', {}, []],
  [
    'only keeps it',
    { 'node_modules/kit/package.json': '{}', 'node_modules/kit/index.js': 'export const register = (it) => [it];' },
    ['main.js', 'package.json'],
  ],
])('a server goes to a dependency that %s', (_, installed, expected) => {
  const main = `import { register } from 'kit';\n${SERVER}register({ create: () => server });\n`;
  const { plan } = migrate({
    'package.json': manifest({ devDependencies: { kit: '1' } }),
    'main.js': main,
    ...installed,
  });
  expect(changed(plan)).toEqual(expected);
});

test('a plugin that is loaded by a computed name gets a bridge', () => {
  const main = `${SERVER}(await import('./plugins/' + process.argv[2])).register(server);\n`;
  const { plan, after } = migrate({ 'package.json': manifest(), 'main.js': main, 'plugins/close.js': REGISTERS });
  expect([left(plan), after['plugins/close.js']]).toEqual([
    ['plugins/close.js notice bridge-methods'],
    expect.stringContaining('withV1Methods(host).tool('),
  ]);
  expect(changed(plan), 'the bridge is not among the plugins').toContain('v1-bridge.js');
});

test('a script with a Node shebang and no extension is migrated', () => {
  const { plan } = migrate({
    'package.json': manifest(),
    'bin/shop': `#!/usr/bin/env node\n${SERVER}`,
    'bin/notes': `#!/bin/sh\n# ${V1}\n`,
  });
  expect([changed(plan), left(plan)]).toEqual([['bin/shop', 'package.json'], []]);
});

test('a file with a syntax error and no SDK counts only if something can load it', () => {
  const files = { 'package.json': manifest(), 'main.js': SERVER, 'samples/draft.js': 'helper.callTool(;\n' };
  expect(left(migrate(files).plan)).toEqual([]);
  expect(left(migrate({ ...files, 'load.js': 'import(process.argv[2]);\n' }).plan)).toEqual([
    'samples/draft.js todo leftovers',
  ]);
});

test('a rule that fails on one file keeps that file on v1, and the others move', () => {
  const rule = rules.find(({ id }) => id === 'register-methods');
  const { check } = rule;
  vi.spyOn(rule, 'check').mockImplementation((file) =>
    file.source.path === 'odd.js' ? file.missing.member : check(file),
  );
  const { plan } = migrate({ 'package.json': manifest(), 'main.js': SERVER, 'odd.js': SERVER });
  vi.restoreAllMocks();
  expect([changed(plan), left(plan)]).toEqual([['main.js', 'package.json'], ['odd.js todo register-methods']]);
  expect(plan.findings.find(({ status }) => status === 'todo').message).toContain('a fault in mcp-migrate');
});

test('a fix whose text does not parse is never written, even with --partial', () => {
  const rule = rules.find(({ id }) => id === 'register-methods');
  const at = { start: SERVER.length, end: SERVER.length };
  vi.spyOn(rule, 'check').mockReturnValue([{ at, message: 'Breaks it', fix: [{ ...at, parts: ['}'], layer: 0 }] }]);
  const { plan } = migrate({ 'package.json': manifest(), 'main.js': SERVER }, { partial: true });
  vi.restoreAllMocks();
  expect([changed(plan), left(plan)]).toEqual([[], ['main.js todo leftovers']]);
});

test.each([
  [
    'a record that is filtered in place',
    'let all = { a: server };\nall = Object.fromEntries(Object.entries(all).filter(Boolean));\nfor (const [, it] of Object.entries(all)) it.label.signal;\n',
  ],
  [
    'mixins in both orders',
    'const a = (B) => class extends B {};\nconst b = (B) => class extends B {};\na(b(class {}));\nnew (b(a(McpServer)))({}).tool("x", () => ({ content: [] }));\n',
  ],
])('the search ends in %s', (_, code) => {
  const { plan } = migrate({ 'package.json': manifest(), 'main.js': SERVER + code });
  expect(left(plan).filter((it) => it.includes('todo'))).toEqual([]);
});

test('a file of stand-ins for the types of v1 goes, and one that has more keeps the rest', () => {
  const standIn = `declare module '${V1}/server/mcp.js' {\n  export class McpServer {}\n}\n`;
  const other = "declare module 'legacy';\n";
  const files = { 'main.js': SERVER, 'only.d.ts': `${standIn}\n${standIn}`, 'more.d.ts': other + standIn };
  const { plan, after } = migrate({ 'package.json': manifest(), ...files });
  expect(plan.changes.filter(({ deleted }) => deleted).map(({ path }) => path)).toEqual(['only.d.ts']);
  expect(after['more.d.ts']).toBe(other);
});
