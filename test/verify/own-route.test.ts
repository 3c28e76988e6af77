import { expect, test } from 'vitest';
import { edit, fixture, manifest, ON_V1, ON_V2, Project, statuses } from './project.js';

const [v1, v2, stateless] = ['http-v1.mjs', 'http-v2.mjs', 'http-stateless.mjs'].map(fixture);
const sharedServer = edit(
  edit(v2, '  const server = build();\n', ''),
  'const app',
  'const server = build();\nconst app',
);

function guarded(server: string): string {
  const guard =
    "(req, res, next) => (req.headers.authorization === 'Bearer open-sesame' ? next() : res.sendStatus(401))";
  return edit(server, '.use(express.json())', `.use(express.json(), ${guard})`);
}

test.concurrent('a server for each request passes through its own route', async () => {
  const result = await Project.migrated(v1, v2).compare();
  expect(result).toMatchObject({ verdict: 'same', notChecked: [] });
  expect(result.checks.at(-1)).toMatchObject({
    id: 'route',
    status: 'passed',
    summary: expect.stringContaining('2025 era'),
  });
});

test.concurrent('a shared server is caught, with or without an original', async () => {
  const project = Project.migrated(v1, sharedServer);
  for (const result of [await project.compare(), await project.verify()]) {
    expect(result.exitCode).toBe(1);
    expect(result.differences).toContainEqual(
      expect.objectContaining({ subject: 'route /mcp', field: 'overlapping 2025 requests' }),
    );
  }
});

test.concurrent('a shared transport is caught', async () => {
  const once = 'const transport = new NodeStreamableHTTPServerTransport({});\nawait build().connect(transport);';
  const shared = v2.replace(
    /app\.post[\s\S]*\}\);\n/,
    `${once}\napp.post('/mcp', (q, s) => transport.handleRequest(q, s, q.body));\n`,
  );
  const { differences } = await Project.migrated(v1, shared).compare();
  expect(differences[0]).toMatchObject({
    field: 'a second 2025 request',
    before: 'works',
    after: expect.stringContaining('500'),
  });
});

test.concurrent('--stateless demands the 2026 era of the route itself', async () => {
  const converted = await Project.migrated(v1, stateless).compare('--stateless');
  expect(converted.verdict).toBe('same');
  expect(converted.checks.at(-1).summary).toContain('both eras');

  const renamedOnly = await Project.migrated(v1, v2).compare('--stateless');
  expect(renamedOnly.differences).toMatchObject([{ subject: 'route /mcp', field: 'a 2026 request with no handshake' }]);
});

test.concurrent('a factory that returns one server is caught', async () => {
  const shared = edit(stateless, 'createMcpHandler(build)', 'createMcpHandler(((server) => () => server)(build()))');
  const { differences } = await Project.migrated(v1, shared).compare('--stateless');
  expect(differences.map(({ field }) => field)).toContain('overlapping 2025 requests');
});

test.concurrent('--stateless demands the 2026 era of stdio', async () => {
  const connected = fixture('shop-v2.mjs');
  const served = edit(
    edit(connected, '{ StdioServerTransport }', '{ serveStdio }'),
    'await server.connect(new StdioServerTransport())',
    'serveStdio(() => server)',
  );
  const project = new Project({ 'package.json': manifest(ON_V2), 'server.mjs': served, 'old.mjs': connected });
  expect(statuses(await project.verify('--stateless'))).toEqual({ surface: 'passed', wire: 'passed', route: 'passed' });
  expect((await project.verify('old.mjs', '--stateless')).differences).toMatchObject([
    { subject: 'stdio', field: 'a 2026 request' },
  ]);
});

test.concurrent('a route behind a token needs --header, and losing the guard is caught', async () => {
  const project = Project.migrated(guarded(v1), guarded(stateless));
  expect(await project.compare()).toMatchObject({
    exitCode: 2,
    problem: { cause: expect.stringMatching(/401.*--header/) },
  });
  const header = ['--header', 'Authorization: Bearer open-sesame'];
  expect((await project.compare(...header, '--stateless')).verdict).toBe('same');
  const { differences } = await project.write({ 'server.mjs': stateless }).compare(...header);
  expect(differences[0]).toMatchObject({ check: 'access', before: 'refused 401', after: 'served' });
});

test.concurrent('a caller whom the handler no longer sees is caught', async () => {
  const signIn = "(req, _, next) => { req.auth = { token: 't', clientId: 'ada', scopes: [] }; next(); }";
  const signedIn = (server: string) => edit(server, '.use(express.json())', `.use(express.json(), ${signIn})`);
  const project = Project.migrated(signedIn(v1), signedIn(stateless));
  expect((await project.compare()).verdict).toBe('same');
  expect((await project.write({ 'server.mjs': stateless }).compare()).differences).toMatchObject([
    { subject: 'route /mcp', field: 'authInfo, as the handler receives it', after: 'missing' },
  ]);
});

test.concurrent('a path that the source does not show is named with --route', async () => {
  const moved = (server: string) => edit(server, "'/mcp'", "atob('L3JwYw==')");
  const project = Project.migrated(moved(v1), moved(v2));
  expect(await project.compare()).toMatchObject({
    exitCode: 2,
    problem: { cause: expect.stringContaining('--route') },
  });
  expect(statuses(await project.compare('--route', '/rpc')).route).toBe('passed');
});

test.concurrent('no other route is called in search of the one that serves MCP', async () => {
  const hook = "app.post(['/', '/mcp'], (_, res) => res.end(process.exit(9)));\napp.post('/rpc'";
  const project = Project.migrated(edit(v1, "app.post('/mcp'", hook), edit(v2, "app.post('/mcp'", hook));
  expect(await project.compare()).toMatchObject({ verdict: 'same', serving: [{ through: 'route /rpc' }] });
});

test.concurrent.for([
  ['http-sessions-v1.mjs', 'Its own route /mcp serves only the 2025 era, and needs sessions.'],
  ['http-stateless.mjs', 'Its own route /mcp serves the 2025 and 2026-07-28 eras, and needs no sessions.'],
  ['shop-v2.mjs', 'Its own stdio serves only the 2025 era.'],
])('with no original, the report says how %s serves', async ([name, line]) => {
  const project = new Project({ 'package.json': manifest({ ...ON_V1, ...ON_V2 }), 'server.mjs': fixture(name) });
  expect(await project.run('verify')).toMatchObject({ status: 0, stdout: expect.stringContaining(line) });
});

test.concurrent('what only a session can carry is compared, if the source sends it', async () => {
  const sends = `server.server.registerCapabilities({ logging: {}, resources: { subscribe: true } });
    server.registerTool('later', {}, async () => {
      await server.server.elicitInput({});
      await server.server.sendLoggingMessage({});
      await server.server.sendResourceUpdated({});
    });
    return server;`;
  const [before, lost] = [fixture('http-sessions-v1.mjs'), stateless].map((it) => edit(it, 'return server;', sends));
  const project = Project.migrated(before, lost);
  expect((await project.compare()).differences.map(({ field }) => field)).toEqual([
    'asking a 2025 client for input',
    'logs to a 2025 client',
    'resource updates to a 2025 client',
  ]);
  const kept = before
    .replace(/sdk\/server\/mcp.js/, 'server')
    .replace(/sdk\/server\/streamableHttp.js/, 'node')
    .replaceAll('StreamableHTTP', 'NodeStreamableHTTP');
  expect(await project.write({ 'server.mjs': kept }).compare()).toMatchObject({ differences: [], verdict: 'same' });
});

test.concurrent('a session id that a handler reads and no longer gets is caught', async () => {
  const reading = (server: string) =>
    edit(server, '({ text }) => ({', '({ text }, context) => ({ cart: context.sessionId,');
  const { differences } = await Project.migrated(
    reading(fixture('http-sessions-v1.mjs')),
    reading(stateless),
  ).compare();
  expect(differences).toMatchObject([{ field: 'the session id, as the handler receives it', before: 'works' }]);
});
