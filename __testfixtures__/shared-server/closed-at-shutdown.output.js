import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';

const build = () => new McpServer({ name: 'shop', version: '1.0.0' });
let current;

export async function start(isLocal) {
  const server = build();
  if (isLocal) {
    current = new StdioServerTransport();
    await server.connect(current);
    return;
  }
  const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  current = transport;
  createServer((req, res) => transport.handleRequest(req, res)).listen(3000);
}

process.on('SIGTERM', () => current?.close());
