import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express from 'express';
import { z } from 'zod';

const server = new McpServer({ name: 'echo', version: '1.0.0' });
server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
  content: [{ type: 'text', text }],
}));

class Endpoint {
  server: McpServer;

  constructor(server: McpServer) {
    this.server = server;
  }

  async handle(req: express.Request, res: express.Response) {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await this.server.connect(transport);
    await transport.handleRequest(req, res, req.body);
  }
}

const endpoint = new Endpoint(server);
const app = express();
app.use(express.json());
app.post('/mcp', (req, res) => endpoint.handle(req, res));
app.listen(Number(process.env.PORT), '127.0.0.1');
