import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';

interface Visit {
  transport: StreamableHTTPServerTransport;
  seenAt: number;
}

const PATIENCE = 10 * 60 * 1000;
const CAPACITY = 50;

class Gateway {
  private readonly visits = new Map<string, Visit>();
  private readonly sweeper = setInterval(() => {
    for (const [id, visit] of this.visits) if (Date.now() - visit.seenAt > PATIENCE) void this.end(id);
  }, 1000);

  private build() {
    const server = new McpServer({ name: 'echo', version: '1.0.0' });
    server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
    return server;
  }

  private touch(visit: Visit) {
    visit.seenAt = Date.now();
  }

  private async end(id: string) {
    await this.visits.get(id)?.transport.close();
    this.visits.delete(id);
  }

  async handle(req: Request, res: Response) {
    const visit = this.visits.get(req.header('mcp-session-id') ?? '');
    if (visit) {
      this.touch(visit);
      return visit.transport.handleRequest(req, res, req.body);
    }
    if (this.visits.size >= CAPACITY) return void res.status(503).end();
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void this.visits.set(id, { transport, seenAt: Date.now() }),
      onsessionclosed: (id) => this.end(id),
    });
    await this.build().connect(transport);
    return transport.handleRequest(req, res, req.body);
  }

  async stop() {
    clearInterval(this.sweeper);
    for (const id of this.visits.keys()) await this.end(id);
  }
}

const gateway = new Gateway();
const app = express();
app.use(express.json());
app.all('/mcp', (req, res) => gateway.handle(req, res));
app.listen(Number(process.env.PORT), '127.0.0.1');

process.on('SIGTERM', () => gateway.stop());
