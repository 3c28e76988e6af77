import { createServer } from 'node:http';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { SSEServerTransport } from '@modelcontextprotocol/server-legacy/sse';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { z } from 'zod';

createServer(async (req, res) => {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));

  if (req.url === '/sse') {
    await server.connect(new SSEServerTransport('/messages', res));
  } else {
    const mcpHandler = createMcpHandler(() => server);
    await toNodeHandler(mcpHandler)(req, res);
  }
}).listen(Number(process.env.PORT), '127.0.0.1');
