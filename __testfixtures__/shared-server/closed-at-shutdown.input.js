import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

function build() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

let current;

async function start(isLocal) {
  const server = build();
  if (isLocal) {
    current = new StdioServerTransport();
    await server.connect(current);
    return;
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  current = transport;
  createServer((req, res) => transport.handleRequest(req, res)).listen(Number(process.env.PORT), '127.0.0.1');
}

process.once('SIGINT', () => current?.close());
await start(process.argv.includes('--stdio'));
