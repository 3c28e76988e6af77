import { execFile } from 'node:child_process';
import { request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { type Era, post } from '../../src/runtime/wire.js';
import { fixture, manifest, ON_V1, Project, REPO } from '../verify/project.js';

const V1 = { McpServer: 'sdk/server/mcp.js', StdioServerTransport: 'sdk/server/stdio.js' };
const V2 = { McpServer: 'server', 'StdioServerTransport, serveStdio': 'server/stdio' };
const CONNECT = 'build().connect(new StdioServerTransport());';

function entry(sdk: object, format: 'import' | 'require', ending: string): string {
  const modules = [
    ...Object.entries(sdk).map(([names, path]) => [names, `@modelcontextprotocol/${path}`]),
    ['z', 'zod'],
  ];
  const heads = modules.map(([names, from]) =>
    format === 'import' ? `import { ${names} } from '${from}';` : `const { ${names} } = require('${from}');`,
  );
  return `${heads.join('\n')}
    function build() {
      const server = new McpServer({ name: 'echo', version: '1' });
      server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => {
        await new Promise((done) => setTimeout(done, 20));
        return { content: [{ type: 'text', text }] };
      });
      return server;
    }
    ${ending}`;
}

const SSE = entry(
  { ...V1, SSEServerTransport: 'sdk/server/sse.js' },
  'require',
  "require('express')().get('/sse', (_, res) => build().connect(new SSEServerTransport('/messages', res))).listen(3000);",
);

async function withServed(name: string, text: string, use: (url: string) => Promise<void>): Promise<void> {
  const project = new Project({ 'package.json': manifest(ON_V1, { type: undefined }), [name]: text });
  const { child, output, ended } = project.start(['serve', name]);
  try {
    await vi.waitUntil(() => output.stdout.includes('curl ') || child.exitCode !== null, { timeout: 90_000 });
    expect(output.stdout, output.stderr).toContain('curl http://127.0.0.1:');
    await use(output.stdout.match(/http:\S+/)[0]);
  } finally {
    child.kill('SIGINT');
    await ended;
  }
}

test.concurrent.for([
  ['v1, stdio', 'a.mjs', 1, entry(V1, 'import', `if (process.argv[1] === import.meta.filename) ${CONNECT}`)],
  ['v1, stdio', 'a.cjs', 1, entry(V1, 'require', `if (require.main === module) ${CONNECT}`)],
  ['v1, stdio', 'a.cts', 1, entry(V1, 'import', `if (require.main === (module as object)) ${CONNECT}`)],
  ['v1, Express', 'a.mjs', 1, fixture('http-v1.mjs')],
  ['v1, SSE', 'a.js', 1, SSE],
  ['v1, an exported factory', 'a.ts', 1, entry(V1, 'import', 'export const createServer: Function = build;')],
  ['v2, stdio', 'a.mts', 2, entry(V2, 'import', `await ${CONNECT}`)],
  ['v2, serveStdio', 'a.cjs', 2, entry(V2, 'require', 'serveStdio(build);')],
  ['v2, an exported server', 'a.js', 2, entry(V2, 'import', 'export default build();')],
  ['v2, Express', 'a.mjs', 2, fixture('http-v2.mjs')],
  ['v2, createMcpHandler', 'a.mjs', 2, fixture('http-stateless.mjs')],
  [
    'v2, a fetch handler',
    'a.mjs',
    2,
    entry({ 'McpServer, createMcpHandler': 'server' }, 'import', 'export default createMcpHandler(build);'),
  ],
] as const)('%s in %s answers with no handshake, in turn and at once', ([, name, sdk, text]) =>
  withServed(name, text, async (url) => {
    const send = (call, era: Era) => post({ url }, call, era, AbortSignal.timeout(60_000));
    const eras: Era[] = sdk === 2 ? ['2026', '2025'] : ['2025'];
    for (const era of [...eras, ...eras]) {
      const listed = await send({ method: 'tools/list' }, era);
      expect(listed).toMatchObject({
        status: 200,
        hasSession: false,
        reply: { result: { tools: [{ name: 'echo' }] } },
      });
    }
    const texts = Array.from({ length: 20 }, (_, index) => `caller ${index}`);
    const calls = texts.map((text, index) =>
      send({ method: 'tools/call', params: { name: 'echo', arguments: { text } } }, eras[index % eras.length]),
    );
    expect((await Promise.all(calls)).map(({ reply }) => reply?.result?.content[0].text)).toEqual(texts);
  }),
);

test('a foreign Host or Origin is refused, and a port in use is named', () =>
  withServed('a.mjs', fixture('shop-v1.mjs'), async (url) => {
    const statusWith = (headers) =>
      new Promise((done) => request(url, { headers }, (it) => done(it.resume().statusCode)).end());
    const headers = [{ host: 'example.com' }, { origin: 'https://example.com' }, { origin: 'http://localhost:6274' }];
    expect(await Promise.all(headers.map(statusWith))).toEqual([403, 403, 405]);

    const { port } = new URL(url);
    const second = await new Project({ 'a.mjs': fixture('shop-v1.mjs') }).run('serve', 'a.mjs', '--port', port);
    expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining(`Port ${port} is in use`) });
  }));

test.concurrent.for(['shop-v1.mjs', 'shop-v2.mjs'])('%s passes the conformance suite', (name) => {
  // The suite wants every tool and prompt to have a description.
  const described = `${fixture(name)}
    for (const kind of [server._registeredTools, server._registeredPrompts])
      for (const item of Object.values(kind)) item.update({ description: 'Described' });`;
  return withServed('a.mjs', described, async (url) => {
    const [suite, cwd] = [join(REPO, 'node_modules/.bin/conformance'), new Project({}).root];
    for (const scenario of ['server-initialize', 'ping', 'tools-list', 'prompts-list', 'resources-list']) {
      const { stdout } = await promisify(execFile)(suite, ['server', '--url', url, '--scenario', scenario], { cwd });
      expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
    }
  });
});
