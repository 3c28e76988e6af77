import { McpServer } from '@modelcontextprotocol/server';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';

function createServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

class Endpoint {
  constructor(createMcpServer) {
    this.createMcpServer = createMcpServer;
  }

  async handle(req, res) {
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    const server = this.createMcpServer();
    await server.connect(transport);
    await transport.handleRequest(req, res, req.body);
  }
}

const endpoint = new Endpoint(createServer);
const app = express();
app.use(express.json());
app.post('/mcp', (req, res) => endpoint.handle(req, res));
app.listen(Number(process.env.PORT), '127.0.0.1');
