import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const name = process.env.NAME ?? process.argv[1];
if (!name) throw new Error('No name');

const server = new McpServer({ name, version: '1.0.0' });

// Says it back.
server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
  content: [{ type: 'text', text }],
}));

const transport = new StdioServerTransport();
await server.connect(transport);

process.on('SIGTERM', () => server.close());
