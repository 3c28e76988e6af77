import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('all', {}, async ({ http: { req: requestInfo } = {} }) => {
  const token = requestInfoOf(requestInfo)?.headers.authorization;
  const first = typeof token === 'string' ? token : token?.join();
  const names = requestInfo ? Object.keys(requestInfoOf(requestInfo).headers) : [];
  return { content: [{ type: 'text', text: `${first} ${names} ${requestInfoOf(requestInfo)?.url?.pathname}` }] };
});

type PlainRequest = { headers: Record<string, string | string[] | undefined>; url?: URL };

/** The HTTP request, with its headers as a plain object. */
function requestInfoOf(request: globalThis.Request): PlainRequest;
function requestInfoOf(request: globalThis.Request | undefined): PlainRequest | undefined;
function requestInfoOf(request: globalThis.Request | undefined): PlainRequest | undefined {
  if (!request) return undefined;
  const headers: Record<string, string | string[] | undefined> = {};
  request.headers.forEach((value, key) => {
    headers[key] = value;
  });
  return { headers, url: new URL(request.url) };
}
