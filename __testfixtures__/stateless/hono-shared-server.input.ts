import { serve } from '@hono/node-server';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { Hono } from 'hono';
import { z } from 'zod';

const server = new McpServer({ name: 'echo', version: '1.0.0' });
server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }, extra) => ({
  content: [{ type: 'text', text: extra.authInfo?.clientId === 'guest' ? text : 'Who are you?' }],
}));

const open = new Map<string, WebStandardStreamableHTTPServerTransport>();

const app = new Hono();

app.on(['GET', 'POST', 'DELETE'], '/mcp', async (c) => {
  const authInfo = { token: 'none', clientId: 'guest', scopes: [] };
  const parsedBody = c.req.method === 'POST' ? await c.req.json() : undefined;
  const id = c.req.header('mcp-session-id');
  let transport = id ? open.get(id) : undefined;
  if (!transport && isInitializeRequest(parsedBody)) {
    const fresh: WebStandardStreamableHTTPServerTransport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void open.set(id, fresh),
    });
    await server.connect(fresh);
    transport = fresh;
  }
  return transport ? transport.handleRequest(c.req.raw, { authInfo, parsedBody }) : c.text('No valid session', 400);
});

serve({ fetch: app.fetch, port: Number(process.env.PORT), hostname: '127.0.0.1' });
