import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import Fastify from 'fastify';
import { z } from 'zod';

function buildServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const transports = new Map<string, StreamableHTTPServerTransport>();

async function openSession() {
  const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => void transports.set(id, transport),
    onsessionclosed: (id) => void transports.delete(id),
  });
  await buildServer().connect(transport);
  return transport;
}

const app = Fastify();

app.route({
  method: ['GET', 'POST', 'DELETE'],
  url: '/mcp',
  handler: async (request, reply) => {
    const header = request.headers['mcp-session-id'];
    const sessionId = Array.isArray(header) ? header[0] : header;
    let transport = sessionId ? transports.get(sessionId) : undefined;
    if (!transport && request.method === 'POST' && isInitializeRequest(request.body)) transport = await openSession();
    if (!transport) return reply.code(400).send({ error: 'No valid session' });
    reply.hijack();
    await transport.handleRequest(request.raw, reply.raw, request.body);
  },
});

app.addHook('onClose', async () => {
  await Promise.all([...transports.values()].map((transport) => transport.close()));
});

await app.listen({ port: Number(process.env.PORT), host: '127.0.0.1' });
