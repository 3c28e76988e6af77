import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import express from 'express';
import { z } from 'zod';

function buildServer(caller: string) {
  const server = new McpServer({ name: `echo for ${caller}`, version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const sessions = new Map<string, { transport: StreamableHTTPServerTransport; server: McpServer }>();

const app = express();
app.use(express.json());

app.post('/mcp', async (req, res) => {
  const caller = req.header('x-caller') ?? 'anyone';
  const sessionId = req.header('mcp-session-id');
  let transport = sessionId ? sessions.get(sessionId)?.transport : undefined;
  if (!transport) {
    if (!isInitializeRequest(req.body)) {
      res.status(400).end();
      return;
    }
    const id = randomUUID();
    const server = buildServer(caller);
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    sessions.set(id, { transport, server });
    await server.connect(transport);
  }
  await transport.handleRequest(req, res, req.body);
});

app.get('/mcp', async (req, res) => {
  const session = sessions.get(req.header('mcp-session-id') ?? '');
  if (session) await session.transport.handleRequest(req, res);
  else res.status(400).end();
});

app.listen(Number(process.env.PORT), '127.0.0.1');
