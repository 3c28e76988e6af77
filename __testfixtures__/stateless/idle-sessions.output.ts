import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';

class Gateway {
  private readonly mcpHandler = createMcpHandler(() => this.build());
  private readonly handleMcp = toNodeHandler(this.mcpHandler);

  private build() {
    const server = new McpServer({ name: 'echo', version: '1.0.0' });
    server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    return server;
  }

  async handle(req: Request, res: Response) {
    return this.handleMcp(req, res, req.body);
  }

  async stop() {
    await this.mcpHandler.close();
  }
}

const gateway = new Gateway();
const app = express();
app.use(express.json());
app.all('/mcp', (req, res) => gateway.handle(req, res));
app.listen(Number(process.env.PORT), '127.0.0.1');

process.on('SIGTERM', () => gateway.stop());
