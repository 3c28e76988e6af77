import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'echo', version: '1.0.0' });
server.registerTool('echo', { inputSchema: { text: z.string() } }, async ({ text }) => ({
  content: [{ type: 'text', text }],
}));

const heartbeat = setInterval(() => server.sendToolListChanged(), 60_000);
server.server.onclose = () => clearInterval(heartbeat);

await server.connect(new StdioServerTransport());
