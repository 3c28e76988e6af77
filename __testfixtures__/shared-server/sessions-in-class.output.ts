import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/server';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { z } from 'zod';

class EchoService {
  private readonly transports = new Map<string, NodeStreamableHTTPServerTransport>();

  private createMcpServer(): McpServer {
    const mcp = new McpServer({ name: 'echo', version: '1.0.0' });
    mcp.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    return mcp;
  }

  async handle(req: IncomingMessage, res: ServerResponse) {
    let transport = this.transports.get(String(req.headers['mcp-session-id']));
    if (!transport) {
      const id = randomUUID();
      transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
      this.transports.set(id, transport);
      const server = this.createMcpServer();
      await server.connect(transport);
    }
    await transport.handleRequest(req, res);
  }
}

const service = new EchoService();
createServer((req, res) => service.handle(req, res)).listen(Number(process.env.PORT), '127.0.0.1');
