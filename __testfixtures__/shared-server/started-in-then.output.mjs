import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/server';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';

async function prepare() {
  const made = new McpServer({ name: 'echo', version: '1.0.0' });
  made.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return made;
}

let server;
prepare().then((made) => {
  server = made;
});

const sessions = new Map();
let opened = 0;
const app = express().use(express.json());
app.all('/mcp', async (req, res) => {
  if (!server) return res.status(503).end();
  let transport = sessions.get(req.headers['mcp-session-id']);
  if (!transport) {
    if (opened >= 100) return res.status(503).end();
    opened++;
    transport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    const server = await prepare();
    await server.connect(transport);
  }
  await transport.handleRequest(req, res, req.body);
});
app.listen(Number(process.env.PORT), '127.0.0.1');
