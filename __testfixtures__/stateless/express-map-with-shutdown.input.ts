import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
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
app.use(cors({ origin: 'https://app.example', allowedHeaders: ['Content-Type', 'mcp-session-id'] }));
app.use(express.json());

const transports = new Map<string, StreamableHTTPServerTransport>();

app.get('/health', (_req, res) => {
  res.json({ ok: true, sessions: transports.size });
});

app.post('/mcp', async (req, res) => {
  const sessionId = req.header('mcp-session-id');
  if (sessionId) {
    console.log(`Request in ${sessionId}`);
  } else {
    console.log('Request', req.body.method);
  }
  try {
    const known = sessionId ? transports.get(sessionId) : undefined;
    if (known) {
      await known.handleRequest(req, res, req.body);
      return;
    }
    if (sessionId || !isInitializeRequest(req.body)) {
      res.status(sessionId ? 404 : 400).json({ error: 'No valid session' });
      return;
    }
    console.log('Opening a session');
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => {
        console.log(`Opened ${id}`);
        transports.set(id, transport);
      },
    });
    const server = buildServer();
    await server.connect(transport);
    await transport.handleRequest(req, res, req.body);
  } catch (error) {
    console.error('Request failed:', error);
    if (!res.headersSent) res.status(500).end();
  }
});

app.get('/mcp', async (req, res) => {
  const transport = transports.get(req.header('mcp-session-id') ?? '');
  if (!transport) {
    res.status(400).end();
    return;
  }
  await transport.handleRequest(req, res);
});

app.delete('/mcp', async (req, res) => {
  const sessionId = req.header('mcp-session-id');
  if (!sessionId || !transports.has(sessionId)) {
    res.status(404).end();
    return;
  }
  await transports.get(sessionId)?.close();
  transports.delete(sessionId);
  res.status(204).end();
});

const listener = app.listen(Number(process.env.PORT), '127.0.0.1');

process.on('SIGTERM', async () => {
  for (const [id, transport] of transports) {
    try {
      await transport.close();
      transports.delete(id);
    } catch (error) {
      console.error(`Could not close ${id}`, error);
    }
  }
  listener.close(() => process.exit(0));
});
