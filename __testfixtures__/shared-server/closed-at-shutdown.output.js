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

  async function handleMcpRequest(req, res, body) {
    const server = build();
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    res.on('close', () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(req, res, body);
  }

  createServer((req, res) => handleMcpRequest(req, res)).listen(3000);
}

process.on('SIGTERM', () => current?.close());
