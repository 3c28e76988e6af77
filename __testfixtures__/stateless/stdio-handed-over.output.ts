import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Transport } from '@modelcontextprotocol/server';
import { z } from 'zod';

class Echo {
  private createServer(): McpServer {
    const server = new McpServer({ name: 'echo', version: '1.0.0' });
    server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    return server;
  }

  async connect(transport: Transport) {
    serveStdio(() => this.createServer(), { transport });
  }
}

await new Echo().connect(new StdioServerTransport());
