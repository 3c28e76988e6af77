import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express from 'express';
import { z } from 'zod';

interface Outlet {
  open(server: McpServer): Promise<void>;
}

class Pipe implements Outlet {
  async open(server: McpServer): Promise<void> {
    await server.connect(new StdioServerTransport());
  }
}

class Web implements Outlet {
  async open(server: McpServer): Promise<void> {
    const app = express().use(express.json());
    app.post('/mcp', async (req, res) => {
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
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
  const history = loadHistory();
  server.registerTool('echo', { inputSchema: { text: z.string() } }, async ({ text }) => {
    history.push(text);
    return { content: [{ type: 'text', text }] };
  });
}

const server = new McpServer({ name: 'echo', version: '1.0.0' });
addTools(server);

const outlet: Outlet = process.env.PORT ? new Web() : new Pipe();
await outlet.open(server);
