import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { connectEitherEra } from './mcp-eras.mjs';

const server = new McpServer({ name: 'echo', version: '1.0.0' });
server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
  content: [{ type: 'text', text }],
}));

const heartbeat = setInterval(() => server.sendToolListChanged(), 60_000);
server.server.onclose = () => clearInterval(heartbeat);

await connectEitherEra(server, new StdioServerTransport());
