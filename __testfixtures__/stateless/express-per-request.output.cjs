const { createMcpHandler, McpServer } = require('@modelcontextprotocol/server');
const { toNodeHandler } = require('@modelcontextprotocol/node');
const express = require('express');
const { z } = require('zod');

function buildServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const app = express();
app.use(express.json());

const handleMcp = toNodeHandler(createMcpHandler(buildServer));

app.post('/mcp', async (req, res) => {
  res.on('close', () => {
    console.log('Answered');
  });
  await handleMcp(req, res, req.body);
});

app.listen(Number(process.env.PORT), '127.0.0.1');
