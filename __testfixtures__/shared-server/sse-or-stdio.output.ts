import { McpServer } from '@modelcontextprotocol/server';
import { SSEServerTransport } from '@modelcontextprotocol/server-legacy/sse';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import express from 'express';
import { z } from 'zod';

function buildServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

function serveSse(createServer: () => McpServer) {
  const transports = new Map<string, SSEServerTransport>();
  const app = express();
  app.get('/sse', async (_req, res) => {
    const transport = new SSEServerTransport('/messages', res);
    transports.set(transport.sessionId, transport);
    const server = createServer();
    await server.connect(transport);
  });
  app.post('/messages', (req, res) => transports.get(String(req.query.sessionId))?.handlePostMessage(req, res));
  app.listen(Number(process.env.PORT), '127.0.0.1');
}

const server = buildServer();
if (process.env.PORT) serveSse(buildServer);
else await server.connect(new StdioServerTransport());
