import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';

const app = express();
app.use(express.json());

function createServer(): McpServer {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  // Says it back.
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const handleMcp = toNodeHandler(createMcpHandler(createServer));

app.post('/mcp', async (req, res) => {
  await handleMcp(req, res, req.body);
});

app.get('/mcp', handleMcp);
app.delete('/mcp', handleMcp);

app.listen(Number(process.env.PORT), '127.0.0.1');
