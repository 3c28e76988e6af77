import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

function buildServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const SESSION_HEADER = 'mcp-session-id';
const transports: Record<string, StreamableHTTPServerTransport> = {};

createServer(async (req, res) => {
  const sessionId = req.headers[SESSION_HEADER] as string | undefined;
  if (req.method === 'POST') {
    const body = await json(req);
    if (sessionId && transports[sessionId]) return transports[sessionId].handleRequest(req, res, body);
    if (!isInitializeRequest(body)) return void res.writeHead(400).end();
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => {
        transports[id] = transport;
      },
    });
    await buildServer().connect(transport);
    return transport.handleRequest(req, res, body);
  }
  if (!sessionId || !transports[sessionId]) return void res.writeHead(400).end();
  await transports[sessionId].handleRequest(req, res);
}).listen(Number(process.env.PORT), '127.0.0.1');
