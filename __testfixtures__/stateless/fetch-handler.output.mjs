import { serve } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

function createServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const mcpHandler = createMcpHandler(createServer);

const worker = {
  async fetch(request) {
    if (new URL(request.url).pathname !== '/mcp') return new Response(null, { status: 404 });
    return mcpHandler.fetch(request, { authInfo: { token: 'none', clientId: 'guest', scopes: [] } });
  },
};

serve({ fetch: worker.fetch, port: Number(process.env.PORT), hostname: '127.0.0.1' });
