import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { z } from 'zod';

function buildServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const handleMcp = toNodeHandler(createMcpHandler(buildServer));

createServer(async (req, res) => {
  if (req.method === 'POST') {
    const body = await json(req);
    return handleMcp(req, res, body);
  }
  await handleMcp(req, res);
}).listen(Number(process.env.PORT), '127.0.0.1');
