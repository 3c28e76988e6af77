// What must be left as it is: with a reason at the right place, or with none where nothing is wrong.
import { afterAll, describe, expect, test } from 'vitest';
import { migrate, removeProjects } from './migrate.js';
import { app, builder, echo, NEW, once, perRequest, sessions, stdio, tool, withImports } from './snippets.js';

afterAll(removeProjects);

const made = (rest: string) => `const server = ${NEW};\n${echo()}\n${rest}\n`;
const sessionful = (body: string, parts = {}) => `${builder(body)}\n${sessions(parts)}`;

/** The code, some text on the line that is to blame, and the id of the cause. */
type Case = [string, string, string];

function expectReport([text, culprit, cause]: Case, rule: string) {
  const files = withImports({ 'index.ts': text });
  const { todo, after } = migrate(files, { stateless: rule === 'stateless' });
  const finding = todo.find((it) => it.cause === cause);
  expect(finding, todo.map((it) => `${it.cause} ${it.message}`).join('\n')).toMatchObject({
    rule,
    advice: expect.any(String),
  });
  expect(after).toEqual(rule === 'stateless' ? migrate(files).after : files);
  const lineOf = (source: string, line = 0) => source.split('\n')[line - 1];
  expect(lineOf(files['index.ts'], finding?.range.start.line)).toContain(culprit);
  expect(lineOf(after['index.ts'], finding?.positionAfter.line)).toContain(culprit);
}

const DENY = "if (req.headers.authorization !== 'key') return res.status(401).end();";
const guarded = (body: string, before = '') =>
  sessionful('', { routes: `${before}\napp.use((req, res, next) => {\n  ${body}\n  ${DENY}\n  next();\n});` });
const ASK =
  "await server.server.elicitInput({ message: 'Sure?', requestedSchema: { type: 'object', properties: {} } });";
const routed = (body: string) =>
  `${builder()}\n${app(`const open = new Map();\napp.post('/mcp', async (req, res) => {\n  const id = req.header('mcp-session-id');\n${body}\n});`)}`;
const OPEN = `const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized: (id) => void open.set(id, transport) });
  await build().connect(transport);
  await transport.handleRequest(req, res, req.body);`;
const KNOWN = 'if (open.has(id)) return open.get(id).handleRequest(req, res, req.body);';

describe('--stateless opens no door', () => {
  const cases: Record<string, Case> = {
    'a token that a session header skips': [
      guarded("if (req.get('Mcp-Session-Id')) return next();"),
      'Mcp-Session-Id',
      'session-header',
    ],
    'the same by a constant and a helper': [
      guarded(
        'if (idOf(req)) return next();',
        "const HEADER = 'mcp-session-id';\nconst idOf = (req) => req.headers[HEADER];",
      ),
      'req.headers[HEADER]',
      'session-header',
    ],
    'a token that only open sessions are asked for': [
      guarded("if (!transports.has(req.header('mcp-session-id'))) return next();"),
      '!transports.has',
      'session-header',
    ],
    'a token that `in` skips': [
      guarded("if ('mcp-session-id' in req.headers) return next();"),
      ' in req',
      'session-header',
    ],
    'the same by a pattern': [
      guarded("const { 'mcp-session-id': id } = req.headers;\n  if (id) return next();"),
      ': id }',
      'session-header',
    ],
    'a token that is asked only of initialize': [
      guarded('if (!isInitializeRequest(req.body)) return next();'),
      '!isInit',
      'initialize-check',
    ],
    'the same by a constant': [
      guarded('if (req.body.method !== FIRST) return next();', "const FIRST = 'initialize';"),
      '!== FIRST',
      'initialize-check',
    ],
    'the same by a set': [
      guarded('if (!GUARDED.has(req.body?.method)) return next();', "const GUARDED = new Set(['initialize']);"),
      'GUARDED.has',
      'initialize-check',
    ],
    'the same by a switch': [
      guarded(
        "const { method } = req.body;\n  switch (method) {\n case 'initialize': break;\n default: return next();\n }",
      ),
      '{ method }',
      'initialize-check',
    ],
    'the same by a schema': [
      guarded('if (!InitializeRequestSchema.safeParse(req.body).success) return next();'),
      'safeParse',
      'initialize-check',
    ],
    'the same by a schema of its own': [
      guarded(
        'if (!Hello.safeParse(req.body).success) return next();',
        "const Hello = z.object({ method: z.literal('initialize') });",
      ),
      'z.literal',
      'initialize-check',
    ],
    'the same by what only initialize has': [
      guarded('if (!req.body.params?.protocolVersion) return next();'),
      'protocolVersion',
      'initialize-check',
    ],
    'the same by naming the others': [
      guarded("if (req.body.method.includes('/')) return next();"),
      'includes',
      'initialize-check',
    ],
    'the same by a table': [
      guarded('if (!RULES[req.body.method]) return next();', 'const RULES = { initialize: true };'),
      'RULES[',
      'initialize-check',
    ],
    'a test for initialize that also checks a key': [
      `const isInit = (req) => req.body.method === 'initialize' && req.headers.key === 'a';\n${routed(`${KNOWN}\n  if (!isInit(req)) return res.status(400).end();\n  ${OPEN}`)}`,
      'const isInit',
      'initialize-check',
    ],
    'a token that is mixed with the session': [
      routed(`if (!id && req.headers.key !== 'a') return res.status(401).end();\n  ${KNOWN}\n  ${OPEN}`),
      '!id &&',
      'session-only-check',
    ],
    'a token that a session stands in for': [
      routed(
        `const key = req.headers.key ?? keys.get(id);\n  if (!key) return res.status(401).end();\n  ${KNOWN}\n  ${OPEN}`,
      ),
      'keys.get',
      'session-only-check',
    ],
    'an id that was handed out elsewhere': [
      routed(`if (!tickets.has(id)) return res.status(401).end();\n  ${KNOWN}\n  ${OPEN}`).replace(
        'const open',
        'const tickets = new Set();\nconst open',
      ),
      'tickets.has',
      'session-header',
    ],
    'sessions that the route keeps by itself': [
      `${builder()}\n${perRequest('build()', "if (!(await redis.exists(req.header('mcp-session-id')))) return res.status(404).end();")}`,
      'redis',
      'session-header',
    ],
    'a check on the calls of a session': [
      sessionful('', { known: "if (req.headers.role !== 'admin') return res.status(403).end();" }),
      '403',
      'session-only-check',
    ],
    'a check on the calls of a session, beside GET': [
      routed(
        `if (req.method === 'GET' || id) {\n  ${DENY}\n  return open.get(id).handleRequest(req, res, req.body);\n  }\n  ${OPEN}`,
      ),
      '401',
      'session-only-check',
    ],
    'a filter on the transport': [
      routed(
        `${KNOWN}\n  ${OPEN.replace('await transport.h', 'transport.onmessage = filtered(transport.onmessage);\n  await transport.h')}`,
      ),
      'filtered',
      'session-only-check',
    ],
    'a check of the protocol version': [
      guarded("if (!OURS.includes(req.header('mcp-protocol-version'))) return res.status(400).end();"),
      'OURS',
      'version-check',
    ],
    'a key that middleware leaves for the factory': [
      `let key;\n${builder(`const own = key;\n${tool('use(own);')}`)}\n${perRequest('build()').replace('app.post(', 'app.use((req, res, next) => {\n  key = req.headers.key;\n  next();\n});\napp.post(')}`,
      'key = req',
      'shared-write',
    ],
    'a key that the route leaves for a tool': [
      `${builder(tool('use(process.env.KEY);'))}\n${perRequest('build()', 'process.env.KEY = req.headers.key;')}`,
      'KEY = req',
      'shared-write',
    ],
    'state by session id': [
      `const seen = new Set();\n${sessionful(tool('seen.add(extra.sessionId);'))}`,
      'seen.add',
      'session-id',
    ],
    'a server that is built with its session id': [
      routed(`${KNOWN}\n  ${OPEN.replace('build()', 'build(id)')}`),
      'build(id)',
      'session-id',
    ],
    'a session id behind what looks like a logger': [
      `const carts = new Map();\nconst catalog = { info: (id) => carts.get(id) };\n${sessionful(tool('catalog.info(extra.sessionId).push(1);'))}`,
      'catalog.info(extra',
      'session-id',
    ],
    'the same behind a logger that also counts': [
      `const uses = new Map();\nconst logger = { info(id) { console.log(id); uses.set(id, 1); } };\n${sessionful(tool('logger.info(extra.sessionId);'))}`,
      'logger.info(extra',
      'session-id',
    ],
  };
  test.each(Object.keys(cases))('%s', (name) => expectReport(cases[name], 'stateless'));
});

describe('--stateless refuses', () => {
  const cases: Record<string, Case> = {
    'a variable of the factory': [sessionful(`let count = 0;\n${tool('count++;')}`), 'count++', 'session-state'],
    'a list of the factory': [
      sessionful(`const cart = { items: [] };\n${tool('cart.items.push(1);')}`),
      'push',
      'session-state',
    ],
    'state that a helper changes': [
      `function note(log) {\n  log.set(1, 2);\n}\n${sessionful(`const notes = new Map();\n${tool('note(notes);')}`)}`,
      'log.set',
      'session-state',
    ],
    'an object for each session': [
      `class Cart {\n  size = 0;\n  grow() {\n    this.size += 1;\n  }\n}\n${sessionful(`const cart = new Cart();\n${tool('cart.grow();')}`)}`,
      'this.size +=',
      'session-state',
    ],
    'a variable of the route': [
      sessions({ server: 'server', opening: made(`let last = 0;\n${tool('last = 1;')}`) }),
      'last = 1',
      'session-state',
    ],
    'a timer for each session': [sessionful('setInterval(() => {}, 1000);'), 'setInterval', 'repeated-effect'],
    'a pool for each session': [
      `import cors from 'cors';\n${sessionful(`const pool = cors.createPool();\n${tool('await pool.query();')}`)}`,
      'createPool',
      'repeated-effect',
    ],
    'a tool that is switched on later': [
      sessionful(`const secret = ${echo()}\n${tool('secret.enable();')}`),
      'enable',
      'changing-offer',
    ],
    'a tool that is added later': [sessionful(tool(`${echo()} // late`)), '// late', 'changing-offer'],
    'a write before a question': [
      `const log = [];\n${sessionful(tool(`log.push(1);\n  ${ASK}`))}`,
      'log.push',
      'write-before-question',
    ],
    'a write between two questions': [
      `const log = [];\n${made(tool(`${ASK}\n  log.push(1);\n  ${ASK}`))}${stdio('server')}`,
      'log.push',
      'write-before-question',
    ],
    'a write in the loop of a question': [
      `const log = [];\n${sessionful(tool(`for (const it of [1, 2]) {\n  ${ASK}\n  log.push(it);\n  }`))}`,
      'log.push',
      'write-before-question',
    ],
    'a write to what a helper looks up': [
      `const stock = new Map();\nconst find = (id) => stock.get(id);\n${sessionful(tool(`const item = find(1);\n  item.held = true;\n  ${ASK}`))}`,
      'item.held',
      'write-before-question',
    ],
    'a write to each of a shared list': [
      `const stock = new Map();\n${sessionful(tool(`for (const item of stock.values()) item.held = true;\n  ${ASK}`))}`,
      'item.held',
      'write-before-question',
    ],
    'a lock before a question': [
      `let busy = false;\n${sessionful(tool(`if (busy) throw new Error('Busy');\n  busy = true;\n  ${ASK}`))}`,
      'busy = true',
      'write-before-question',
    ],
    'a write in a wrapper': [
      `let calls = 0;\nconst counted = (run) => async () => {\n  calls++;\n  return run();\n};\n${sessionful(`server.registerTool('ask', {}, counted(async () => {\n  ${ASK}\n  return { content: [] };\n}));`)}`,
      'calls++',
      'write-before-question',
    ],
    'a question under finally': [
      sessionful(tool(`try {\n  ${ASK}\n  } finally { release(); }`)),
      'finally',
      'question',
    ],
    'a question that races a timer': [
      sessionful(tool(`await Promise.race([${ASK.slice(6, -1)}, pause(9)]);`)),
      'race',
      'question',
    ],
    'a question that differs each time': [
      sessionful(tool(`const code = Math.random();\n  ${ASK.replace("'Sure?'", 'String(code)')}`)),
      'Math.random',
      'question',
    ],
    'roots that are read when the client connects': [
      made('server.server.oninitialized = () => server.server.listRoots();') + stdio('server'),
      'oninitialized',
      'question',
    ],
    'a ping': [sessionful(tool('await server.server.ping();')), 'ping', 'client-request'],
    'an onclose that releases what is shared': [
      sessionful('server.server.onclose = () => pool.end();'),
      'onclose',
      'close-hook',
    ],
    'a change that only its owner may hear of': [
      `${builder()}\nconst all = new Map();\nexport function tell(uri, user) {\n  for (const it of all.values())\n    if (it.user === user) it.server.server.sendResourceUpdated({ uri });\n}\n${sessions()}`,
      'it.user',
      'notification',
    ],
    'one server with one session, which a timer notifies': [
      made('setInterval(() => server.sendToolListChanged(), 9);') + once('server'),
      'connect',
      'no-factory',
    ],
    'what the client said of itself': [
      sessionful('', { opening: 'const { clientInfo } = req.body.params;\n    admit(clientInfo);' }),
      'clientInfo',
      'client-info',
    ],
  };
  test.each(Object.keys(cases))('%s', (name) => expectReport(cases[name], 'stateless'));

  test('with all causes in one run, and each once', () => {
    const body = `let count = 0;\nsetInterval(first, 9);\nsetInterval(second, 9);\n${tool('count++;\n  use(extra.sessionId);')}`;
    const { todo } = migrate(withImports({ 'index.ts': sessionful(body, { known: DENY }) }), { stateless: true });
    expect(todo.map(({ cause }) => cause).sort()).toEqual([
      'repeated-effect',
      'session-id',
      'session-only-check',
      'session-state',
    ]);
    expect(todo.find(({ cause }) => cause === 'repeated-effect')?.advice).toContain('setInterval(second, 9)');
  });

  test('only the server that has the cause', () => {
    const files = withImports({
      'pings.ts': sessionful(tool('await server.server.ping();')),
      'plain.ts': sessionful(''),
    });
    const { todo, after } = migrate(files, { stateless: true });
    expect(todo.map(({ path }) => path)).toEqual(['pings.ts']);
    expect(after['plain.ts']).toContain('createMcpHandler(build)');
  });
});

describe('--stateless does not refuse', () => {
  /** The code, and why 2025 clients keep their sessions if they do. */
  const cases: Record<string, [string, string?]> = {
    'a logged session id and method': [
      guarded(
        "note(req.body?.method + ' of ' + (req.headers['mcp-session-id'] ?? 'nobody'));",
        'const note = (line) => console.error(new Date(), line);',
      ),
    ],
    'an initialize that needs no token': [
      guarded("if (['initialize', 'tools/list'].includes(req.body.method)) return next();"),
    ],
    'a check on tool calls': [
      guarded("if (req.body.method === 'tools/call' && !req.headers.scope) return res.status(403).end();"),
    ],
    'a test of the HTTP method': [guarded("if (req.method === 'OPTIONS') return next();")],
    'an argument that is called sessionId': [
      sessionful(
        `server.registerTool('tab', { inputSchema: { sessionId: z.string() } }, async (args) => open(args.sessionId));`,
      ),
    ],
    'a cache that the factory fills': [
      `let words;\nfunction load() {\n  if (!words) words = read();\n  return words;\n}\n${sessionful('const all = load();')}`,
    ],
    'a check that the caller owns the session': [
      sessionful('', { known: 'if (owners[id] !== req.ip) return res.status(403).end();' })
        .replace('const app', 'const owners = {};\nconst app')
        .replace('void transports.set(id, transport)', '{ transports.set(id, transport); owners[id] = req.ip; }'),
      'route-shape',
    ],
    'a second way in for known sessions': [
      sessionful('', {
        routes: "app.post('/fast', (req, res) => transports.get(req.query.id)?.handleRequest(req, res));",
      }),
      'route-shape',
    ],
    'a sweep of old sessions': [
      sessionful('', {
        routes: 'setInterval(() => {\n  report();\n  for (const it of transports.values()) it.close();\n}, 9);',
      }),
      'route-shape',
    ],
    'a header whose name is a setting': [guarded('if (req.get(process.env.SKIP)) return next();'), 'session-header'],
    'middleware that notes the time of last use': [
      guarded("const seen = transports.get(req.header('mcp-session-id'));\n  if (seen) seen.at = Date.now();"),
      'route-shape',
    ],
    'options in a variable': [
      sessionful('', { options: '...shared,', routes: 'const shared = { eventStore: store };' }),
      'transport-options',
    ],
    'a timer that onclose clears': [
      sessionful(
        'const timer = setInterval(() => server.sendToolListChanged(), 9);\n  server.server.onclose = () => clearInterval(timer);',
      ),
      'subscriptions',
    ],
    'a write on a way that asks nothing': [
      `const log = [];\n${sessionful(tool(`if (log.length > 3) {\n  log.pop();\n  return { content: [] };\n  }\n  ${ASK}\n  log.push(1);`))}`,
      'question',
    ],
  };
  test.each(Object.keys(cases))('%s', (name) => {
    const [text, cause] = cases[name];
    const { plan, todo, after } = migrate(withImports({ 'index.ts': text }), { stateless: true });
    expect(todo).toEqual([]);
    const reason = plan.findings.find(({ message }) => message.startsWith('2025 clients still need their sessions'));
    expect(reason?.cause).toBe(cause);
    expect(after['index.ts'].includes('sessionIdGenerator')).toBe(cause !== undefined);
  });

  test('and leaves no `if` whose arms are the same', () => {
    const arm = 'if (!open.has(id)) return res.status(400).end();\n    await open.get(id).handleRequest(req, res);';
    const body = `if (req.method === 'POST') {\n  ${KNOWN}\n  ${OPEN}\n  } else if (req.method === 'GET') {\n    ${arm}\n  } else if (req.method === 'DELETE') {\n    ${arm}\n  }`;
    const { after } = migrate(withImports({ 'index.ts': routed(body).replace('app.post', 'app.all') }), {
      stateless: true,
    });
    expect(after['index.ts']).toContain(
      "else if (req.method === 'GET' || req.method === 'DELETE') {\n    await handleMcp(req, res);\n  }\n});",
    );
  });

  test('and deletes no log line or comment for its words', () => {
    const opening = "// The session starts here.\n    console.log('New session');";
    const { after } = migrate(withImports({ 'index.ts': sessionful('', { opening }) }), { stateless: true });
    for (const line of [
      '// The session starts here.',
      "console.log('New session');",

      'createMcpHandler(build)',
    ])
      expect(after['index.ts']).toContain(line);
  });
});

describe('a shared server stays on v1', () => {
  // With a second caller, nothing can move out of the function.
  const shared = (setup: string) =>
    `${builder(setup)}\nexport const spare = () => build();\nconst server = build();\n${perRequest('server')}`;
  const cases: Record<string, Case> = {
    'if its factory keeps state': [shared(`const notes = [];\n${tool('notes.push(1);')}`), 'push', 'session-state'],
    'if its factory has an effect': [shared('pool.connect();'), 'pool', 'repeated-effect'],
    'if a timer uses it': [
      made('setInterval(() => server.sendToolListChanged(), 9);') + perRequest('server'),
      'setInterval',
      'repeated-effect',
    ],
    'if another function uses it': [
      made('export const notify = () => server.sendToolListChanged();') + perRequest('server'),
      'notify',
      'no-factory',
    ],
    'if it is made on first use': [
      `${builder()}\nlet cached: McpServer | undefined;\nconst get = () => (cached ??= build());\n${perRequest('get()')}`,
      '??=',
      'no-factory',
    ],
    'if it is kept in a map': [
      `${builder()}\nconst servers = new Map([['a', build()]]);\n${perRequest('servers.get(req.query.tenant)')}`,
      'servers.get',
      'no-factory',
    ],
    'if a transport of its own takes it for each socket': [
      `${builder('pool.connect();')}\nexport const spare = () => build();\nconst server = build();\nclass WsTransport {}\nsockets.on('connection', (socket) => server.connect(new WsTransport(socket)));`,
      'pool',
      'repeated-effect',
    ],
    'if it is kept in app.locals': [
      `${builder()}\n${perRequest('req.app.locals.mcp')}\napp.locals.mcp = build();`,
      'req.app',
      'no-factory',
    ],
    'if it is a setting of the app': [
      `${builder()}\n${perRequest("req.app.get('mcp')")}\napp.set('mcp', build());`,
      'req.app',
      'no-factory',
    ],
    'if its set-up reads what changes': [
      `let name = 'a';\n${made('server.registerPrompt(name, {}, () => ({ messages: [] }));')}name = 'b';\n${perRequest('server')}`,
      'registerPrompt',
      'no-factory',
    ],
  };
  test.each(Object.keys(cases))('%s', (name) => expectReport(cases[name], 'shared-server'));

  test('but not if that release of v1 refuses it too', () => {
    const manifest = {
      type: 'module',
      dependencies: { '@modelcontextprotocol/sdk': '^1.26.0', express: '*', zod: '^4.2.0' },
    };
    const files = {
      ...withImports({ 'index.ts': shared('pool.connect();') }),
      'package.json': JSON.stringify(manifest),
    };
    const { plan, todo, after } = migrate(files);
    expect(todo).toEqual([]);
    expect(plan.findings).toContainEqual(expect.objectContaining({ rule: 'shared-server', status: 'notice' }));
    expect(after['index.ts']).toContain('@modelcontextprotocol/server');
  });

  test('if it is made outside the paths to migrate', () => {
    const v2 =
      "import { McpServer as Mcp } from '@modelcontextprotocol/server';\nexport const server = new Mcp({ name: 'a', version: '1' });\n";
    const files = {
      ...withImports({ 'app/index.ts': `import { server } from '../server.js';\n${perRequest('server')}` }),
      'server.ts': v2,
    };
    const { todo, after } = migrate(files, {}, ['app']);
    expect(todo.map(({ message }) => message)).toContainEqual(expect.stringContaining('outside the paths to migrate'));
    expect(after['server.ts']).toBe(v2);
  });
});

describe('the ordinary run leaves alone', () => {
  const cases: Record<string, string> = {
    stdio: made(stdio('server')),
    'one transport with a session': made(once('server')),
    'a server for each request': `${builder()}\n${perRequest('build()')}`,
    'a server for each session': sessionful(''),
    'a factory that a caller brings': `export function serve(options) {\n${perRequest('options.create()')}\n}`,
    'a server that middleware builds for the request': `${builder()}\n${perRequest('req.mcp').replace('app.post(', 'app.use((req, res, next) => {\n  req.mcp = build();\n  next();\n});\napp.post(')}`,
    'a server that is noted under its new session': `${builder()}\nconst servers = new Map();\n${perRequest('servers.get(id)', 'const id = randomUUID();\n  servers.set(id, build());')}`,
    'a transport of its own that is connected once': made(
      `class PipeTransport {}\nload().then((pipe) => server.connect(new PipeTransport(pipe)));\n${stdio('other')}`,
    ),
    'a variable that is given a new server each time': `${builder()}\nlet server: McpServer;\n${perRequest('server', 'server = build();')}`,
    'an object for each request': `class Service {\n  server = ${NEW};\n}\n${perRequest('service.server', 'const service = new Service();')}`,
    'a server that is closed before it is connected again': made(perRequest('server', 'await server.close();')),
    'a transport that is made on first use': made(
      app(`let transport: StreamableHTTPServerTransport | undefined;
app.all('/mcp', async (req, res) => {
  if (!transport) {
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    await server.connect(transport);
  }
  await transport.handleRequest(req, res, req.body);
});`),
    ),
  };
  test.each(Object.keys(cases))('%s', (name) => {
    const { plan } = migrate(withImports({ 'index.ts': cases[name] }));
    expect(plan.findings.filter(({ rule }) => rule === 'shared-server')).toEqual([]);
    expect(plan.statelessApplies).toBe(true);
  });
});
