import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

interface Definition {
  about: string | (() => string);
}
const order: Definition = { about: () => 'Orders an item' };

server.tool('order', typeof order.about === 'function' ? order.about() : order.about, { item: z.string() }, (args) => ({
  content: [{ type: 'text', text: args.item }],
}));
