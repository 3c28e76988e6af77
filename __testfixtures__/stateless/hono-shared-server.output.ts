import { serve } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { z } from 'zod';

function createServer(): McpServer {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }, extra) => ({
    content: [{ type: 'text', text: extra.http?.authInfo?.clientId === 'guest' ? text : 'Who are you?' }],
  }));
  return server;
}

const mcpHandler = createMcpHandler(createServer);

const app = new Hono();

app.on(['GET', 'POST', 'DELETE'], '/mcp', async (c) => {
  const authInfo = { token: 'none', clientId: 'guest', scopes: [] };
  const parsedBody = c.req.method === 'POST' ? await c.req.json() : undefined;
  return mcpHandler.fetch(c.req.raw, { authInfo, parsedBody });
});

serve({ fetch: app.fetch, port: Number(process.env.PORT), hostname: '127.0.0.1' });
