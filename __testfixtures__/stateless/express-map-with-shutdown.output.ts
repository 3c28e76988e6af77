import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import cors from 'cors';
import express from 'express';
import { z } from 'zod';

function buildServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const app = express();
app.use(cors({ origin: 'https://app.example', allowedHeaders: ['Content-Type', 'mcp-session-id', 'mcp-protocol-version', 'mcp-method', 'mcp-name'] }));
app.use(express.json());

const mcpHandler = createMcpHandler(buildServer, {
  onerror: (error) => console.error('Request failed:', error),
});
const handleMcp = toNodeHandler(mcpHandler);

app.get('/health', (_req, res) => {
  res.json({ ok: true, sessions: 0 });
});

app.post('/mcp', async (req, res) => {
  console.log('Request', req.body.method);
  try {
    console.log('Opening a session');
    await handleMcp(req, res, req.body);
  } catch (error) {
    console.error('Request failed:', error);
    if (!res.headersSent) res.status(500).end();
  }
});

app.get('/mcp', handleMcp);

app.delete('/mcp', async (req, res) => {
  res.status(204).end();
});

const listener = app.listen(Number(process.env.PORT), '127.0.0.1');

process.on('SIGTERM', async () => {
  await mcpHandler.close();
  listener.close(() => process.exit(0));
});
