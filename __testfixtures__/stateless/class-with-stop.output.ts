import { createServer, type Server } from 'node:http';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { z } from 'zod';

class EchoService {
  private listener?: Server;
  private calls = 0;
  private readonly createMcpServer: () => McpServer;
  private mcpHandler = createMcpHandler(() => this.createMcpServer());
  private readonly handleMcp = toNodeHandler({ fetch: (request, options) => this.mcpHandler.fetch(request, options) });

  constructor(name: string) {
    console.log('Service made');
    this.createMcpServer = () => {
      const server = new McpServer({ name, version: '1.0.0' });
      this.addTools(server);
      return server;
    };
  }

  private addTools(server: McpServer) {
    server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    server.registerTool('count', {}, async () => ({ content: [{ type: 'text', text: String(++this.calls) }] }));
  }

  async start(port: number) {
    this.listener = createServer((req, res) => this.handleMcp(req, res)).listen(port, '127.0.0.1');
  }

  async stop() {
    await this.mcpHandler.close();
    this.mcpHandler = createMcpHandler(() => this.createMcpServer());
    this.listener?.close();
  }
}

await new EchoService('echo').start(Number(process.env.PORT));
