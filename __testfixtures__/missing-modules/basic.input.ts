import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { fromZod3 } from './zod3-adapter.js';

export const server = new McpServer({ name: 'notes', version: '1.0.0' });

server.registerTool('search', { inputSchema: fromZod3({ query: z.string() }) }, ({ query }) => ({
  content: [{ type: 'text', text: query }],
}));
