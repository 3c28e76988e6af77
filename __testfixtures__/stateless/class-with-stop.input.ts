import { randomUUID } from 'node:crypto';
import { createServer, type Server } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

class EchoService {
  private readonly server: McpServer;
  private listener?: Server;
  private calls = 0;

  constructor(name: string) {
    this.server = new McpServer({ name, version: '1.0.0' });
    console.log('Service made');
    this.addTools();
  }

  private addTools() {
    this.server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    this.server.registerTool('count', {}, async () => ({ content: [{ type: 'text', text: String(++this.calls) }] }));
  }

  async start(port: number) {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    await this.server.connect(transport);
    this.listener = createServer((req, res) => transport.handleRequest(req, res)).listen(port, '127.0.0.1');
  }

  async stop() {
    await this.server.close();
    this.listener?.close();
  }
}

await new EchoService('echo').start(Number(process.env.PORT));
