import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { migrate, writeFiles } from '../rules/migrate.js';
import { manifest, SERVER, V1 } from './repository.js';

const APPS = '@modelcontextprotocol/ext-apps';
const dependenciesOf = (after) => JSON.parse(after['package.json']).dependencies;
const todoOf = (plan) => plan.findings.filter(({ status }) => status === 'todo');

describe('mcp-handler', () => {
  const route = (rest) => `import { createMcpHandler } from 'mcp-handler';
import { addTools } from './tools.js';

export const POST = createMcpHandler(addTools${rest});
`;
  const TOOLS = `import { z } from 'zod';

export function addTools(server) {
  server.tool('double', { n: z.number() }, async ({ n }, extra) => ({
    content: [{ type: 'text', text: \`\${extra.authInfo.clientId} \${n * 2}\` }],
  }));
}
`;
  const project = (rest, folder = 'app/[transport]', files = {}) => ({
    'package.json': manifest({}, { 'mcp-handler': '^1.0.4' }),
    [`${folder}/route.js`]: route(rest),
    [`${folder}/tools.js`]: TOOLS,
    ...files,
  });

  test('a migrated route answers through the real release 2, on its own path alone', async () => {
    const { after } = migrate(project(", {}, { basePath: '/api/', maxDuration: 60 }", 'api'));
    expect(Object.keys(dependenciesOf(after)).sort()).toEqual(['@modelcontextprotocol/server', 'mcp-handler', 'zod']);
    mkdirSync('node_modules/.cache', { recursive: true });
    const root = resolve(mkdtempSync('node_modules/.cache/route-'));
    onTestFinished(() => rmSync(root, { recursive: true }));
    writeFiles(root, after);
    const { POST } = await import(join(root, 'api/route.js'));
    const call = (path) => {
      const request = new Request(`http://localhost${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
        body: JSON.stringify({
          jsonrpc: '2.0',
          id: 1,
          method: 'tools/call',
          params: { name: 'double', arguments: { n: 4 } },
        }),
      });
      return POST(Object.assign(request, { auth: { token: 't', clientId: 'till', scopes: [] } }));
    };
    expect(await (await call('/api/mcp')).text()).toContain('"till 8"');
    expect((await call('/api/other')).status).toBe(404);
  });

  test.each([
    ['', ''],
    [", {}, { basePath: '' }", ''],
    [', undefined, { maxDuration: 5, verboseLogs: true }', ', { verboseLogs: true }'],
    [', options, { verboseLogs }', ', { ...options, verboseLogs }'],
    [", { instructions: 'a' }, { redisUrl, disableSse: true }", ", { instructions: 'a' }"],
  ])('the arguments %j become %j', (before, expected) => {
    const { plan, after } = migrate(project(before, 'app/mcp'));
    expect(after['app/mcp/route.js']).toBe(route(expected));
    expect(dependenciesOf(after)['mcp-handler']).toBe('^2.4.0');
    expect(todoOf(plan)).toEqual([]);
  });

  test.each([
    [', {}, { redisUrl: process.env.REDIS_URL }', {}, /SSE/],
    ['', { '.env.example': 'REDIS_URL=\n' }, /SSE/],
    [', {}, config', {}, /cannot read which are set/],
    [', {}, { basePath: process.env.BASE }', {}, /every path/],
    ['', { 'route.test.js': "vi.mock('mcp-handler');\n" }, /mocked/],
    ['', { 'patches/mcp-handler+1.0.4.patch': '' }, /patches/],
  ])('%j with %j stays on v1', (rest, files, message) => {
    const { plan } = migrate(project(rest, undefined, files));
    expect(plan.changes).toEqual([]);
    expect(todoOf(plan).map((it) => it.message)).toContainEqual(expect.stringMatching(message));
  });

  test('one route that stays keeps the other on v1', () => {
    const tasks = `${TOOLS}export { InMemoryTaskStore } from '${V1}/experimental/tasks/index.js';\n`;
    const { plan } = migrate({ ...project('', 'app/a'), ...project('', 'app/b', { 'app/b/tools.js': tasks }) });
    expect(plan.changes).toEqual([]);
  });
});

describe('ext-apps', () => {
  const server = (schema) => `import { registerAppTool } from '${APPS}/server';
import { z } from 'zod';
${SERVER}registerAppTool(server, 'a', { inputSchema: { at: ${schema} }, _meta: {} }, async () => ({ content: [] }));
`;
  const project = (zod, files) => ({ 'package.json': manifest({}, { [APPS]: '^1.2.0', zod }), ...files });

  test.each(['^3.25.0', '^4.1.0'])('moves with its peers, and takes zod %s to 4.2', (zod) => {
    const { after } = migrate(project(zod, { 'index.js': server('z.string()') }));
    expect(after['index.js']).toContain('inputSchema: z.object({ at: z.string() })');
    expect(dependenciesOf(after)).toEqual({
      '@modelcontextprotocol/client': '^2.6.0',
      '@modelcontextprotocol/core': '^2.6.0',
      '@modelcontextprotocol/server': '^2.6.0',
      [APPS]: '^2.2.0',
      zod: '^4.2.0',
    });
  });

  test.each([
    ['^3.25.0', { 'index.js': server('z.coerce.date()') }, /needs zod 4/],
    [
      '^4.2.0',
      {
        'index.js': server('z.string()'),
        'view.js': `import { App } from '${APPS}';\nnew App().oncalltool = (params, extra) => fetch('/', { signal: extra.signal });\n`,
      },
      /view\.js may read `signal`/,
    ],
  ])('stays on v1 (%#)', (zod, files, message) => {
    const { plan } = migrate(project(zod, files));
    expect(plan.changes).toEqual([]);
    expect(todoOf(plan)).toMatchObject([{ message: expect.stringMatching(message) }]);
  });
});

test.each([
  ['@hono/mcp', /no release for v2/],
  ['@rekog/mcp-nest', /2 is built on v2/],
])('the advice on %s says whether it has a release for v2', (name, advice) => {
  const { plan } = migrate({
    'package.json': manifest({}, { [name]: '^0.1.0' }),
    'index.js': `import { serve } from '${name}';\n${SERVER}serve(server);\n`,
  });
  expect(todoOf(plan)).toContainEqual(expect.objectContaining({ advice: expect.stringMatching(advice) }));
});
