import { test } from 'vitest';
import { expectOnBoth, LINK } from './same-on-both.js';

/** Shows `tell` an error reply, a timeout, an HTTP 404 and an HTML page. */
const failing = (tell) => `${LINK}
const server = new McpServer(INFO);
server.tool('wait', () => new Promise(() => {}));
const client = await link(server);
const over = (response) => new Client(INFO).connect(new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), { fetch: async () => response }));
${tell}
export const seen = [
  await client.getPrompt({ name: 'none' }).catch(tell),
  await client.callTool({ name: 'wait' }, undefined, { timeout: 1 }).catch(tell),
  await over(new Response('gone', { status: 404 })).catch(tell),
  await over(new Response('<p>', { headers: { 'content-type': 'text/html' } })).catch(tell),
];`;

test.each([
  ['a number in the message', "(e) => e.message.includes('-32601')", [true, false, false, false]],
  [
    'a constant in the message',
    '(e) => e.message.includes(String(ErrorCode.RequestTimeout))',
    [false, true, false, false],
  ],
  [
    'a pattern with a group',
    '(e) => /MCP error (-\\d+)/.exec(String(e))?.[1]',
    ['-32601', '-32001', undefined, undefined],
  ],
  [
    'a destructured message',
    "(e) => { const { message } = e; return message.toLowerCase().startsWith('streamable http error'); }",
    [false, false, true, true],
  ],
  ['a list of names', "(e) => ['McpError', 'TypeError'].includes(e.name)", [true, true, false, false]],
  [
    'the name of the class',
    "(e) => { switch (e.constructor.name) { case 'StreamableHTTPError': return 'http'; default: return 'other'; } }",
    ['other', 'other', 'http', 'http'],
  ],
  ['a table by name', "(e) => ({ McpError: 'sdk' })[e.name]", ['sdk', 'sdk', undefined, undefined]],
  ['the type of the code', "(e) => (typeof e.code === 'number' ? e.code : 0)", [-32601, -32001, 404, -1]],
  ['the HTTP class', '(e) => (e instanceof StreamableHTTPError ? e.code : 0)', [0, 0, 404, -1]],
  [
    'an error that is handed on',
    '(e) => { const own = e instanceof McpError ? e : new McpError(7, "other"); return own.code; }',
    [-32601, -32001, 7, 7],
  ],
])('%s', (_, tell, seen) => expectOnBoth(failing(`const tell = ${tell};`), seen));

test('a message that another error quotes', () =>
  expectOnBoth(
    `${LINK}
const client = await link(new McpServer(INFO));
async function help() {
  try { return await client.getPrompt({ name: 'help' }); } catch (cause) { throw new Error(\`No help: \${cause.message}\`); }
}
export const seen = await help().catch((error) => error.message.includes('-32601'));`,
    true,
  ));

test('a timeout that a gateway rethrows keeps its number', () =>
  expectOnBoth(
    `${LINK}
const depot = new McpServer(INFO);
depot.tool('wait', () => new Promise(() => {}));
const upstream = await link(depot);
const gateway = new Server(INFO, { capabilities: { tools: {} } });
gateway.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  try { return await upstream.callTool(params, undefined, { timeout: 1 }); } catch (error) {
    if (error instanceof McpError) throw error;
    return { content: [] };
  }
});
export const seen = await (await link(gateway)).callTool({ name: 'wait' }).catch((error) => error.code);`,
    -32001,
  ));

test.each([
  [
    'class',
    "e instanceof ServerError ? 'retry' : e instanceof InvalidClientMetadataError ? e.errorCode : 'crash'",
    ['retry', 'invalid_client_metadata'],
  ],
  ['field', "'errorCode' in e && e.errorCode", ['server_error', 'invalid_client_metadata']],
  ['name', "e.name === 'ServerError' || e.name === 'InvalidClientMetadataError'", [true, true]],
])('an unknown OAuth code and a refused registration, by %s', (_, tell, seen) =>
  expectOnBoth(
    `const refusing = (error) => async () => Response.json({ error }, { status: 400 });
const tell = (e) => ${tell};
export const seen = [
  await refreshAuthorization('https://id.example', { clientInformation: { client_id: 'shop' }, refreshToken: 'old', fetchFn: refusing('closed_today') }).catch(tell),
  await registerClient('https://id.example', { clientMetadata: { redirect_uris: [] }, fetchFn: refusing('invalid_client_metadata') }).catch(tell),
];`,
    seen,
  ),
);
