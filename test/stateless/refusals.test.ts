// What must be left as it is: with a reason at the right place, or with none where nothing is wrong.
import { afterAll, describe, expect, test } from 'vitest';
import { migrate, removeProjects } from './migrate.js';
import { app, builder, echo, NEW, once, perRequest, sessions, stdio, tool, withImports } from './snippets.js';

afterAll(removeProjects);

const made = (rest: string) => `const server = ${NEW};\n${echo()}\n${rest}\n`;
const sessionful = (body: string, parts = {}) => `${builder(body)}\n${sessions(parts)}`;

/** The code, some text on the line that is to blame, and the reason. */
type Case = [string, string, RegExp];

function expectRefusal([text, culprit, reason]: Case, rule: string) {
  const files = withImports({ 'index.ts': text });
  const { todo, after } = migrate(files, { stateless: rule === 'stateless' });
  expect(after).toEqual(migrate(files, { skip: [rule] }).after);
  const finding = todo.find(({ message }) => reason.test(message));
  expect(finding, todo.map(({ message }) => message).join('\n')).toMatchObject({ rule, advice: expect.any(String) });
  const lineOf = (source: string, line = 0) => source.split('\n')[line - 1];
  expect(lineOf(files['index.ts'], finding?.range.start.line)).toContain(culprit);
  expect(lineOf(after['index.ts'], finding?.positionAfter.line)).toContain(culprit);
}

describe('--stateless refuses', () => {
  const cases: Record<string, Case> = {
    'state by session id': [
      `const seen = new Set();\n${sessionful(tool('seen.add(extra.sessionId);'))}`,
      'seen.add',
      /session id/,
    ],
    'a variable of the factory': [sessionful(`let count = 0;\n${tool('count++;')}`), 'count++', /each session has/],
    'a list of the factory': [
      sessionful(`const cart = { items: [] };\n${tool('cart.items.push(1);')}`),
      'push',
      /each session has/,
    ],
    'state that a helper changes': [
      `function note(log) {\n  log.set(1, 2);\n}\n${sessionful(`const notes = new Map();\n${tool('note(notes);')}`)}`,
      'log.set',
      /each session has/,
    ],
    'an object for each session': [
      `class Cart {\n  size = 0;\n  grow() {\n    this.size += 1;\n  }\n}\n${sessionful(`const cart = new Cart();\n${tool('cart.grow();')}`)}`,
      'this.size +=',
      /each session has/,
    ],
    'a variable of the route': [
      sessions({ server: 'server', opening: made(`let last = 0;\n${tool('last = 1;')}`) }),
      'last = 1',
      /each session has/,
    ],
    'a timer for each session': [sessionful('setInterval(() => {}, 1000);'), 'setInterval', /once for each session/],
    'a tool that is switched on later': [
      sessionful(`const secret = ${echo()}\n${tool('secret.enable();')}`),
      'enable',
      /running server offers/,
    ],
    'a tool that is added later': [sessionful(tool(`${echo()} // late`)), '// late', /running server offers/],
    sampling: [
      sessionful(tool('await server.server.createMessage({ messages: [], maxTokens: 1 });')),
      'createMessage',
      /Sampling/,
    ],
    elicitation: [
      made(tool('await server.server.elicitInput(question);')) + stdio('server'),
      'elicitInput',
      /Elicitation/,
    ],
    roots: [
      sessionful(tool("await extra.sendRequest({ method: 'roots/list' }, z.object({}));")),
      'roots/list',
      /Roots/,
    ],
    subscriptions: [
      sessionful('server.server.setRequestHandler(SubscribeRequestSchema, () => ({}));'),
      'setRequestHandler',
      /Subscriptions/,
    ],
    'a notification from a timer': [
      made('setInterval(() => server.sendToolListChanged(), 9);') + once('server'),
      'sendTool',
      /outside a request/,
    ],
    "a log by way of the session's stream": [
      sessionful(tool("await server.sendLoggingMessage({ level: 'info', data: 1 });")),
      'sendLogging',
      /logs to the client/,
    ],
    'resumable streams': [sessionful('', { options: 'eventStore: store,' }), 'eventStore', /Resumable/],
    'a check on known sessions': [
      sessionful('', { known: 'if (owners[id] !== req.ip) return res.status(403).end();' }),
      '403',
      /requests of a session/,
    ],
    'a token that is asked only of initialize': [
      sessionful('', {
        routes: 'app.use((req, res, next) => (isInitializeRequest(req.body) ? checkToken(req, res, next) : next()));',
      }),
      'checkToken',
      /waits for `initialize`/,
    ],
    'a middleware that reads the session id': [
      sessionful('', { routes: "app.use((req, res, next) => limit(req.headers['mcp-session-id'], next));" }),
      'limit(',
      /session id/,
    ],
    'sessions that the route keeps by itself': [
      `${builder()}\n${perRequest('build()', "if (!(await redis.exists(req.header('mcp-session-id')))) return res.status(404).end();")}`,
      'redis',
      /session id/,
    ],
    'a second way in for known sessions': [
      sessionful('', {
        routes: "app.post('/fast', (req, res) => transports.get(req.query.id)?.handleRequest(req, res));",
      }),
      '/fast',
      /open to anyone/,
    ],
    'a sweep of old sessions': [
      sessionful('', {
        routes: 'setInterval(() => {\n  report();\n  for (const it of transports.values()) it.close();\n}, 9);',
      }),
      'it.close',
      /some of the sessions/,
    ],
    'work at the end of a session': [
      sessionful('', { options: 'onsessionclosed: (id) => {\n  bill(id);\n},' }),
      'bill',
      /sessions/,
    ],
    'what the client said of itself': [
      sessionful('', { opening: 'const { clientInfo } = req.body.params;' }),
      'clientInfo',
      /opens a session/,
    ],
    'a start-up message in the factory': [
      `${builder("console.error('Starting', server);")}\n${stdio('build()')}`,
      'Starting',
      /runs once,/,
    ],
    'an exit when the server closes': [
      made('server.server.onclose = () => process.exit(0);') + stdio('server'),
      'onclose',
      /client leaves/,
    ],
  };
  test.each(Object.keys(cases))('%s', (name) => expectRefusal(cases[name], 'stateless'));

  test('and lists every blocker of the server', () => {
    const body = tool('await server.server.listRoots();\n  await server.server.elicitInput(question);');
    const { todo } = migrate(withImports({ 'index.ts': sessionful(body, { options: 'eventStore: store,' }) }), {
      stateless: true,
    });
    expect(todo.map(({ message }) => /Roots|Elicitation|Resumable/.exec(message)?.[0])).toEqual([
      'Roots',
      'Elicitation',
      'Resumable',
    ]);
  });

  test('only the server that has the blocker', () => {
    const files = withImports({
      'asks.ts': sessionful(tool('await server.server.listRoots();')),
      'plain.ts': sessionful(''),
    });
    const { todo, after } = migrate(files, { stateless: true });
    expect(todo.map(({ path }) => path)).toEqual(['asks.ts']);
    expect(after['plain.ts']).toContain('createMcpHandler(build)');
  });
});

describe('a shared server is reported', () => {
  // With a second caller, nothing can move out of the function.
  const shared = (setup: string) =>
    `${builder(setup)}\nexport const spare = () => build();\nconst server = build();\n${perRequest('server')}`;
  const cases: Record<string, Case> = {
    'if its factory keeps state': [shared(`const notes = [];\n${tool('notes.push(1);')}`), 'push', /would not have/],
    'if its factory has an effect': [shared('pool.connect();'), 'pool', /runs once,/],
    'if a timer uses it': [
      made('setInterval(() => server.sendToolListChanged(), 9);') + perRequest('server'),
      'setInterval',
      /runs once,/,
    ],
    'if another function uses it': [
      made('export const notify = () => server.sendToolListChanged();') + perRequest('server'),
      'notify',
      /outside its set-up/,
    ],
    'if it is made on first use': [
      `${builder()}\nlet cached: McpServer | undefined;\nconst get = () => (cached ??= build());\n${perRequest('get()')}`,
      '??=',
      /outside its set-up/,
    ],
    'if its set-up reads what changes': [
      `let name = 'a';\n${made('server.registerPrompt(name, {}, () => ({ messages: [] }));')}name = 'b';\n${perRequest('server')}`,
      'registerPrompt',
      /changes later/,
    ],
  };
  test.each(Object.keys(cases))('%s', (name) => expectRefusal(cases[name], 'shared-server'));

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
