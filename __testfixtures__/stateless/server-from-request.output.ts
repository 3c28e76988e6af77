import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';

function buildServer(caller: string) {
  const server = new McpServer({ name: `echo for ${caller}`, version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const app = express();
app.use(express.json());

app.post('/mcp', async (req, res) => {
  const caller = req.header('x-caller') ?? 'anyone';
  const server = buildServer(caller);
  const mcpHandler = createMcpHandler(() => server);
  await toNodeHandler(mcpHandler)(req, res, req.body);
});

app.get('/mcp', async (req, res) => {
  res.writeHead(405, { Allow: 'POST' }).end();
});

app.listen(Number(process.env.PORT), '127.0.0.1');
