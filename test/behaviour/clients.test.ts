import { expect, test } from 'vitest';
import { migrate } from '../rules/migrate.js';
import { expectOnBoth, LINK, manifestOf, withImports } from './same-on-both.js';

const OAUTH = `
const sent = [];
const store = {};
const provider = {
  redirectUrl: 'http://localhost/back',
  clientMetadata: { redirect_uris: ['http://localhost/back'] },
  clientInformation: () => store.client,
  saveClientInformation: (client) => void (store.client = client),
  tokens: () => store.tokens,
  saveTokens: (tokens) => void (store.tokens = tokens),
  redirectToAuthorization() {},
  saveCodeVerifier() {},
  codeVerifier: () => 'verifier',
  invalidateCredentials(scope) {
    if (scope !== 'all') return;
    delete store.client;
    delete store.tokens;
  },
};
const ID = 'https://id.example';
async function answer(url, init) {
  const { pathname } = new URL(url);
  if (pathname.includes('protected-resource')) return Response.json({ resource: 'https://shop.example/mcp', authorization_servers: [ID] });
  if (pathname.includes('well-known'))
    return Response.json({ issuer: ID, authorization_endpoint: ID + '/ask', token_endpoint: ID + '/token', registration_endpoint: ID + '/new', response_types_supported: ['code'], authorization_response_iss_parameter_supported: true });
  if (pathname === '/new') return Response.json({ client_id: 'new', redirect_uris: [] });
  if (pathname !== '/token') return new Response(sent.push(new Headers(init.headers).get('authorization')), { status: 500 });
  return store.client.client_id === 'old' ? Response.json({ error: 'invalid_client' }, { status: 401 }) : Response.json({ access_token: 'token', token_type: 'Bearer' });
}
const open = (headers) => new StreamableHTTPClientTransport(new URL('https://shop.example/mcp'), { authProvider: provider, fetch: answer, requestInit: { headers } });
const back = new URL('http://localhost/back?code=granted&iss=' + ID);`;

test.each([
  ['in sight', "await open().finishAuth(back.searchParams.get('code'));"],
  [
    'behind a promise',
    "const wait = () => new Promise((resolve) => setTimeout(() => { const url = back; resolve(url.searchParams.get('code')); }));\nawait open().finishAuth(await wait());",
  ],
  [
    'behind a parameter',
    "const finish = (authorizationCode) => auth(provider, { serverUrl: 'https://shop.example/mcp', authorizationCode, fetchFn: answer });\nconst route = ({ query }) => finish(query.code);\nawait route({ query: Object.fromEntries(back.searchParams) });",
  ],
])('sign-in with the callback %s', (_, finish) =>
  expectOnBoth(
    `${OAUTH}\nstore.client = { client_id: 'shop' };\n${finish}\nexport const seen = store.tokens.access_token;`,
    'token',
  ),
);

test('a rejected client registers anew', () =>
  expectOnBoth(
    `${OAUTH}
Object.assign(store, { client: { client_id: 'old' }, tokens: { access_token: 'old', refresh_token: 'old' } });
await auth(provider, { serverUrl: 'https://shop.example/mcp', fetchFn: answer });
export const seen = store.client.client_id;`,
    'new',
  ));

test('a fixed header wins over the token, which is sent where there is none', () =>
  expectOnBoth(
    `${OAUTH}
store.tokens = { access_token: 'token' };
for (const headers of [{ Authorization: 'Key 7' }, {}]) await new Client({ name: 'a', version: '1' }).connect(open(headers)).catch(() => {});
export const seen = sent;`,
    ['Key 7', 'Bearer token'],
  ));

const PAGED = `${LINK}
const server = new Server(INFO, { capabilities: { tools: {} } });
const outputSchema = { type: 'object', required: ['price'] };
server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
  params?.cursor ? { tools: [{ name: 'b', inputSchema: { type: 'object' }, outputSchema }] } : { tools: [{ name: 'a', inputSchema: { type: 'object' } }], nextCursor: 'b' });
server.setRequestHandler(CallToolRequestSchema, () => ({ content: [], structuredContent: {} }));
const client = await link(server);
export const seen = [];`;

test.each([
  ['one by one', 'seen.push(page.tools.length);', [1, 1, 'refused']],
  ['all together', 'for (const tool of page.tools) seen.push(tool.name);', ['a', 'b', 'refused']],
])('pages that are read %s keep the check of the output', (_, read, seen) =>
  expectOnBoth(
    `${PAGED}
let cursor;
do {
  const page = await client.listTools({ cursor });
  ${read}
  cursor = page.nextCursor;
} while (cursor);
seen.push(await client.callTool({ name: 'b' }).catch(() => 'refused'));`,
    seen,
  ),
);

test('a server without the capability still refuses a list', () =>
  expectOnBoth(
    `${LINK}
const client = await link(new McpServer(INFO));
export const seen = await client.listTools().catch((error) => error.code === ErrorCode.MethodNotFound);
export const call = () => client.callTool({ name: 'a' });`,
    true,
  ));

test('a guard that replaces a callback, and a meter that replaces the setter, still run', () =>
  expectOnBoth(
    `${LINK}
export const seen = [];
const server = new McpServer(INFO);
const set = server.server.setRequestHandler.bind(server.server);
server.server.setRequestHandler = (...args) => {
  seen.push(args[0].shape.method.value);
  return set(...args);
};
const tool = server.tool('sell', () => ({ content: [] }));
tool.handler = () => ({ content: [], isError: true });
seen.push((await (await link(server)).callTool({ name: 'sell' })).isError);`,
    ['tools/list', 'tools/call', true],
  ));

test.each([
  ['code that we cannot read', 'decorate(headers);', true],
  ['Object.assign()', "Object.assign(headers, { Authorization: 'Bearer fixed' });", true],
  ['nothing', '', false],
])('headers that go to %s', (_, statement, isKept) => {
  const text = withImports(`import { decorate } from 'decorations';
const headers = { accept: 'text/plain' };
${statement}
export const open = (url, authProvider) => new StreamableHTTPClientTransport(url, { authProvider, requestInit: { headers } });`);
  const { after } = migrate({ 'package.json': manifestOf(), 'main.js': text });
  expect(after['main.js'].includes('keepFixedAuthorization(')).toBe(isKept);
});

test('a provider that hands its scope to a library gets a notice', () => {
  const text = withImports(`import { forget } from 'vault';
const authProvider = { invalidateCredentials: (scope) => forget(scope) };
export const open = (url) => new StreamableHTTPClientTransport(url, { authProvider });`);
  const { findings } = migrate({ 'package.json': manifestOf(), 'main.js': text }).plan;
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'invalidated-credentials', status: 'notice' }));
});
