import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { toNodeHandler } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';

function addTools(server: McpServer) {
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
}

async function main() {
  function createServer(): McpServer {
    const server = new McpServer({ name: 'echo', version: '1.0.0' });
    addTools(server);
    return server;
  }

  if (process.env.PORT) {
    const handleMcp = toNodeHandler(createMcpHandler(createServer));
    const app = express();
    app.all('/mcp', (req, res) => handleMcp(req, res));
    app.listen(Number(process.env.PORT), '127.0.0.1');
  } else {
    serveStdio(createServer);
  }
}

main().catch(console.error);
