import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('price', {
  description: 'Prices an item',
  inputSchema: z.object({ sku: z.string() }),
}, async ({ sku }) => ({
  content: [{ type: 'text', text: sku }],
}));
server.registerResource('hours', 'shop://hours', {}, async (uri) => ({ contents: [{ uri: uri.href, text: '9-17' }] }));
