import { serve } from '@hono/node-server';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { z } from 'zod';

const worker = {
  async fetch(request) {
    if (new URL(request.url).pathname !== '/mcp') return new Response(null, { status: 404 });
    const server = new McpServer({ name: 'echo', version: '1.0.0' });
    server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    const transport = new WebStandardStreamableHTTPServerTransport();
    await server.connect(transport);
    return transport.handleRequest(request, { authInfo: { token: 'none', clientId: 'guest', scopes: [] } });
  },
};

serve({ fetch: worker.fetch, port: Number(process.env.PORT), hostname: '127.0.0.1' });
