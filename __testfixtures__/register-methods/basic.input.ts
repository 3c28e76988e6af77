import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.tool('price', 'Prices an item', { sku: z.string() }, async ({ sku }) => ({
  content: [{ type: 'text', text: sku }],
}));
server.resource('hours', 'shop://hours', async (uri) => ({ contents: [{ uri: uri.href, text: '9-17' }] }));
