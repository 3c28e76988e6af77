import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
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

  async function handleMcpRequest(req, res, body) {
    const server = build();
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    res.on('close', () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(req, res, body);
  }

  createServer((req, res) => handleMcpRequest(req, res)).listen(Number(process.env.PORT), '127.0.0.1');
}

process.once('SIGINT', () => current?.close());
await start(process.argv.includes('--stdio'));
