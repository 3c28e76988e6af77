// Runs servers that keep something for 2025 clients, and talks to them with the SDK's client in both eras.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { migrate, removeProjects } from './migrate.js';
import { builder, echo, NEW, reply, sessions, stdio, tool, withImports } from './snippets.js';
import { connectClient, ERAS, overHttp, start, stdioTransport, stopAll, TSX } from './wire.js';

afterEach(async () => {
  await stopAll();
  removeProjects();
});

const fixture = (name: string) =>
  readFileSync(join(import.meta.dirname, '../../__testfixtures__/stateless', name), 'utf8');
const KEY = { authorization: 'Bearer key' };
const CAN_ANSWER = { capabilities: { elicitation: {}, roots: {}, sampling: {} } };

function converted(files: Record<string, string>, options = {}) {
  const { root, todo, after, plan } = migrate(files, { stateless: true, ...options });
  expect(todo).toEqual([]);
  return { file: join(root, Object.keys(files)[0]), after, plan };
}

async function textOf(client: Client, name: string, text?: string, _meta?: Record<string, unknown>) {
  const { content, isError } = await client.callTool({ name, arguments: { text }, _meta });
  return isError ? 'failed' : (content as { text: string }[])[0]?.text;
}

function modernCall(url: string, headers: Record<string, string>, params = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
  };
  return fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': 'sell',
      ...headers,
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'sell', arguments: { text: 'hat' }, _meta, ...params },
    }),
  });
}

describe('a server that asks, logs and notifies', () => {
  async function shop() {
    const { url } = await start(converted({ 'index.ts': fixture('both-eras.input.ts') }, { typecheck: true }).file);
    const customer = async (era: (typeof ERAS)[number], sure: unknown = true) => {
      const client = await connectClient(
        new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: KEY } }),
        era,
        CAN_ANSWER,
      );
      const heard: unknown[] = [];
      client.setRequestHandler('elicitation/create', ({ params }) => {
        heard.push(params.message);
        return { action: 'accept', content: { sure } };
      });
      client.setRequestHandler('roots/list', () => ({ roots: [{ uri: `file:///${era}` }] }));
      client.setNotificationHandler('notifications/message', ({ params }) => void heard.push(params.data));
      client.setNotificationHandler('notifications/resources/updated', ({ params }) => void heard.push(params.uri));
      return { client, heard };
    };
    return { url, customer };
  }

  test('asks each question once, writes once, and takes no answer of the wrong type', async () => {
    const { customer } = await shop();
    const sold: string[] = [];
    for (const era of ERAS) {
      expect(await textOf((await customer(era, 'no')).client, 'sell', 'cap')).toBe('failed');
      expect(await textOf((await customer(era, false)).client, 'sell', 'cap')).toBe('Kept');
      const { client, heard } = await customer(era);
      sold.push(era);
      const level = era === '2026' ? { 'io.modelcontextprotocol/logLevel': 'info' } : undefined;
      expect(await textOf(client, 'sell', era, level)).toBe(`${sold.join()} for file:///${era}`);
      await vi.waitFor(() => expect(heard).toEqual([`Sell the ${era}?`, `sold ${era}`]));
    }
  });

  test('keeps its checks, and takes no session id or state that was made up', async () => {
    const { url } = await shop();
    expect((await modernCall(url, {})).status).toBe(401);
    expect((await modernCall(url, { ...KEY, 'mcp-session-id': 'made-up' })).status).toBe(400);
    const { result } = await (await modernCall(url, KEY)).json();
    const inputResponses = { [Object.keys(result.inputRequests)[0]]: { action: 'accept', content: { sure: true } } };
    expect((await (await modernCall(url, KEY, { inputResponses })).json()).result.inputRequests).toEqual(
      result.inputRequests,
    );
    const altered = await modernCall(url, KEY, {
      inputResponses,
      requestState: result.requestState.replace('.e', '.f'),
    });
    expect((await altered.json()).error.code).toBe(-32602);
  });

  test('tells a listener of what it may subscribe to, and lets go of it afterwards', async () => {
    const { url, customer } = await shop();
    const listeners = async () => (await fetch(new URL('/listeners', url))).json();
    const [listener, seller] = [await customer('2026'), await customer('2026')];
    const subscription = await listener.client.listen({ resourceSubscriptions: ['shelf://safe', 'shelf://hat'] });
    for (const item of ['safe', 'cap', 'hat']) await textOf(seller.client, 'sell', item);
    await vi.waitFor(() => expect(listener.heard).toEqual(['shelf://hat']));
    await subscription.close();
    await vi.waitFor(async () => expect(await listeners()).toBe(0));
  });
});

describe('the branch for 2026-07-28 fits', () => {
  const LOGS = builder(tool("await server.sendLoggingMessage({ level: 'info', data: 1 });"));
  const MAKE =
    'new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized: (id) => void open.set(id, transport) })';
  const routes: Record<string, Record<string, string>> = {
    'node:http with no body parser, in CommonJS': {
      'index.cjs': `const { createServer } = require('node:http');\n${LOGS}
const open = new Map();
createServer(async (req, res) => {
  const known = open.get(req.headers['mcp-session-id']);
  if (known) return known.handleRequest(req, res);
  const transport = ${MAKE};
  await build().connect(transport);
  await transport.handleRequest(req, res);
}).listen(Number(process.env.PORT), '127.0.0.1');`,
    },
    'Hono, with the body read on the way': {
      'index.ts': `import { serve } from '@hono/node-server';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { Hono } from 'hono';\n${LOGS}
const open = new Map<string, WebStandardStreamableHTTPServerTransport>();
const app = new Hono();
app.all('/mcp', async (c) => {
  const id = c.req.header('mcp-session-id');
  const known = id ? open.get(id) : undefined;
  if (known) return known.handleRequest(c.req.raw);
  const parsedBody: unknown = await c.req.json();
  if (!isInitializeRequest(parsedBody)) return c.text('No session', 400);
  const transport: WebStandardStreamableHTTPServerTransport = ${MAKE.replace('new ', 'new WebStandard')};
  await build().connect(transport);
  return transport.handleRequest(c.req.raw, { parsedBody });
});
serve({ fetch: app.fetch, port: Number(process.env.PORT), hostname: '127.0.0.1' });`,
    },
    'a helper that opens the session, and a class that keeps them': {
      'index.ts': `${LOGS}
class Sessions {
  private readonly byId = new Map<string, StreamableHTTPServerTransport>();
  find(id?: string) {
    return id ? this.byId.get(id) : undefined;
  }
  keep(id: string, transport: StreamableHTTPServerTransport) {
    this.byId.set(id, transport);
  }
}
const open = new Sessions();
let opened = 0;
async function openSession() {
  const transport: StreamableHTTPServerTransport = ${MAKE.replace('.set', '.keep')};
  const server = build();
  await server.connect(transport);
  opened++;
  return transport;
}
const app = express().use(express.json());
app.all('/mcp', async (req, res) => {
  let transport = open.find(req.header('mcp-session-id'));
  if (!transport) {
    if (opened > 99) return void res.status(503).end();
    transport = await openSession();
  }
  await transport.handleRequest(req, res, req.body);
});
app.listen(Number(process.env.PORT), '127.0.0.1');`,
    },
    'a server that is set up within the route': {
      'index.ts': sessions({
        server: 'server',
        opening: `const server = ${NEW};\n    ${echo()}\n    ${tool("await server.sendLoggingMessage({ level: 'info', data: 1 });")}`,
      }),
    },
    'a server for the caller that the opening branch checks': {
      'index.ts': `${LOGS.replace('build()', 'build(name: string)').replace("'test'", 'name')}\n${sessions({
        server: 'build(caller)',
        opening: "const caller = req.header('user-agent');\n    if (!caller) return void res.status(401).end();",
      })}`,
    },
  };
  test.each(Object.keys(routes))('%s', async (name) => {
    const { file, plan, after } = converted(withImports(routes[name]), { typecheck: true });
    expect(plan.findings).toContainEqual(expect.objectContaining({ status: 'notice', cause: 'logging' }));
    expect(migrate(after, { stateless: true }).plan.changes).toEqual([]);
    const { url } = await start(file);
    for (const era of ERAS) expect(await (await overHttp(url, era))('echo', era)).toBe(era);
  });
});

describe('over stdio', () => {
  const text = `const watched = new Set<string>();
const server = new McpServer({ name: 'test', version: '1.0.0' }, { capabilities: { resources: { subscribe: true } } });
server.server.setRequestHandler(SubscribeRequestSchema, ({ params }) => {
  watched.add(params.uri);
  return {};
});
server.registerTool('work', {}, async () => {
  if (!server.server.getClientCapabilities()?.sampling) return ${reply("'not asked'")};
  const { model } = await server.server.createMessage({ messages: [], maxTokens: 1 });
  const uri = 'note://one';
  if (watched.has(uri)) await server.server.sendResourceUpdated({ uri });
  return ${reply("model + ' of ' + server.server.getClientVersion()?.name")};
});\n`;
  test.each(
    ERAS.flatMap(
      (era) =>
        [
          [era, 'a factory', ''],
          [era, 'one server', 'server.server.onclose = () => process.exit(0);\n'],
        ] as const,
    ),
  )('a %s client of %s is known, asked and told', async (era, _, hook) => {
    const { file, after } = converted(withImports({ 'index.ts': text + hook + stdio('server') }));
    expect(after['index.ts']).toContain(hook ? 'connectEitherEra(' : 'serveStdio(');
    const client = await connectClient(stdioTransport(file), era, CAN_ANSWER);
    client.setRequestHandler('sampling/createMessage', () => ({
      model: 'small',
      role: 'assistant',
      content: { type: 'text', text: '' },
    }));
    const updated = vi.fn();
    client.setNotificationHandler('notifications/resources/updated', updated);
    await (era === '2025'
      ? client.subscribeResource({ uri: 'note://one' })
      : client.listen({ resourceSubscriptions: ['note://one'] }));
    expect(await textOf(client, 'work')).toBe('small of test');
    await vi.waitFor(() => expect(updated).toHaveBeenCalledOnce());
  });
});

describe('an HTTP client', () => {
  const client = fixture('client.input.ts');

  test('speaks 2026-07-28 where the server does', async () => {
    const version = `server.registerTool('version', {}, async () => ${reply('server.server.getNegotiatedProtocolVersion()')});`;
    const { url } = await start(converted(withImports({ 'index.ts': `${builder(version)}\n${sessions()}` })).file);
    const { file } = converted({ 'index.ts': client.replace("'echo'", "'version'") });
    const { stdout } = await promisify(execFile)(process.execPath, [...TSX, file], { env: { MCP_URL: url } });
    expect(stdout).toContain('2026-07-28');
  });

  test.each([
    "await client.subscribeResource({ uri: 'a://b' });",
    'await client.ping();',
    'console.log(client.transport?.sessionId);',
  ])('stays on 2025 for %s', (line) => {
    const { after, plan } = converted({ 'index.ts': client + line });
    expect(after['index.ts']).not.toContain('versionNegotiation');
    expect(plan.findings).toContainEqual(expect.objectContaining({ status: 'notice', cause: 'client-feature' }));
  });

  test('is left alone in a test', () => {
    expect(converted({ 'index.test.ts': client }).after['index.test.ts']).not.toContain('versionNegotiation');
  });
});
