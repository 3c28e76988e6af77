import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';

interface Outlet {
  open(createMcpServer: () => McpServer): Promise<void>;
}

class Pipe implements Outlet {
  async open(createMcpServer: () => McpServer): Promise<void> {
    const server = createMcpServer();
    await server.connect(new StdioServerTransport());
  }
}

class Web implements Outlet {
  async open(createMcpServer: () => McpServer): Promise<void> {
    const app = express().use(express.json());
    app.post('/mcp', async (req, res) => {
      const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      const server = createMcpServer();
      await server.connect(transport);
      await transport.handleRequest(req, res, req.body);
    });
    app.listen(Number(process.env.PORT), '127.0.0.1');
  }
}

function loadHistory(): string[] {
  return JSON.parse(process.env.HISTORY ?? '[]');
}

function addTools(server: McpServer) {
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => {
    history.push(text);
    return { content: [{ type: 'text', text }] };
  });
}

const history = loadHistory();

function createServer(): McpServer {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  addTools(server);
  return server;
}

const outlet: Outlet = process.env.PORT ? new Web() : new Pipe();
await outlet.open(createServer);
