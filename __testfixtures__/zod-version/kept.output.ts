import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { fromZod3, promptFromZod3 } from './zod3-adapter.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const Item = z.object({ sku: z.string().cuid() });

export const read = (json: string) => Item.parse(JSON.parse(json));
server.registerTool('price', { inputSchema: fromZod3(Item.shape) }, async ({ sku }) => ({ content: [{ type: 'text', text: sku }] }));
server.registerPrompt('offer', { argsSchema: promptFromZod3(Item.shape) }, ({ sku }) => ({ description: sku, messages: [] }));
