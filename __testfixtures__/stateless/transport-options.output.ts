import {
  createMcpHandler,
  type CreateMcpHandlerOptions,
  isLegacyRequest,
  type McpHttpHandler,
  McpServer,
  type McpServerFactory,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { toNodeHandler } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';

function buildServer() {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));
  return server;
}

const port = Number(process.env.PORT);
const app = express();
app.use(express.json());

const mcpHandler = withHeaderChecks(
  createJsonMcpHandler(buildServer, {
    onerror: (error) => console.error(error.message),
  }),
  () => ({
    allowedHosts: [`127.0.0.1:${port}`],
    allowedOrigins: ['https://app.example'],
  }),
);
const handleMcp = toNodeHandler(mcpHandler);

app.post('/mcp', async (req, res) => {
  await handleMcp(req, res, req.body);
});

app.listen(port, '127.0.0.1');

/** Guards against DNS rebinding: answers 403 unless the Host, and the Origin if there is one, are listed. */
function withHeaderChecks(handler: McpHttpHandler, lists: () => { allowedHosts?: string[]; allowedOrigins?: string[] }): McpHttpHandler {
  return {
    ...handler,
    async fetch(request, options) {
      const { allowedHosts = [], allowedOrigins = [] } = lists();
      const host = request.headers.get('host') ?? '';
      const origin = request.headers.get('origin');
      const badHost = allowedHosts.length > 0 && !allowedHosts.includes(host);
      const badOrigin = origin && allowedOrigins.length > 0 && !allowedOrigins.includes(origin);
      if (!badHost && !badOrigin) return handler.fetch(request, options);
      const message = badHost ? `Invalid Host header: ${host}` : `Invalid Origin header: ${origin}`;
      return Response.json({ jsonrpc: '2.0', error: { code: -32000, message }, id: null }, { status: 403 });
    },
  };
}

/** Like createMcpHandler, but clients of the 2025 protocol get plain JSON and not an event stream. */
function createJsonMcpHandler(factory: McpServerFactory, settings: CreateMcpHandlerOptions = {}): McpHttpHandler {
  const handler = createMcpHandler(factory, settings);
  return {
    ...handler,
    async fetch(request, options) {
      if (request.method !== 'POST' || !(await isLegacyRequest(request, options?.parsedBody, settings))) {
        return handler.fetch(request, options);
      }
      const server = await factory({ era: 'legacy', requestInfo: request });
      const transport = new WebStandardStreamableHTTPServerTransport({ ...settings, enableJsonResponse: true });
      await server.connect(transport);
      try {
        return await transport.handleRequest(request, options);
      } finally {
        await server.close();
      }
    },
  };
}
