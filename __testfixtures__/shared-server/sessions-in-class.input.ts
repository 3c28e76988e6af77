import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

class EchoService {
  private readonly mcp = new McpServer({ name: 'echo', version: '1.0.0' });
  private readonly transports = new Map<string, StreamableHTTPServerTransport>();

  constructor() {
    this.mcp.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
  }

  async handle(req: IncomingMessage, res: ServerResponse) {
    let transport = this.transports.get(String(req.headers['mcp-session-id']));
    if (!transport) {
      const id = randomUUID();
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
      this.transports.set(id, transport);
      await this.mcp.connect(transport);
    }
    await transport.handleRequest(req, res);
  }
}

const service = new EchoService();
createServer((req, res) => service.handle(req, res)).listen(Number(process.env.PORT), '127.0.0.1');
