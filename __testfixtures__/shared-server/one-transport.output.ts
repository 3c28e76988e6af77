import { McpServer } from '@modelcontextprotocol/server';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';
import type { IncomingMessage, ServerResponse } from 'node:http';

function createServer(): McpServer {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

// No sessions.
async function handleMcpRequest(req: IncomingMessage, res: ServerResponse, body?: unknown) {
  const server = createServer();
  const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  res.on('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(req, res, body);
}

const app = express();
app.use(express.json());
app.post('/mcp', (req, res) => handleMcpRequest(req, res, req.body));

app.listen(Number(process.env.PORT), '127.0.0.1');

process.on('SIGINT', async () => {
  process.exit(0);
});
