import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

interface Definition {
  about: string | (() => string);
}
const order: Definition = { about: () => 'Orders an item' };

server.registerTool('order', {
  description: typeof order.about === 'function' ? order.about() : order.about,
  inputSchema: z.object({ item: z.string() }),
}, (args) => ({
  content: [{ type: 'text', text: args.item }],
}));
