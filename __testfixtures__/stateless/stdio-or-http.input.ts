import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express from 'express';
import { z } from 'zod';

const server = new McpServer({ name: 'echo', version: '1.0.0' });

function addTools() {
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
}

async function main() {
  addTools();
  if (process.env.PORT) {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    await server.connect(transport);
    const app = express();
    app.all('/mcp', (req, res) => transport.handleRequest(req, res));
    app.listen(Number(process.env.PORT), '127.0.0.1');
  } else {
    await server.connect(new StdioServerTransport());
  }
}

main().catch(console.error);
