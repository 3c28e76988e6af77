import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const Item = z.object({ sku: z.string().cuid() });

export const read = (json: string) => Item.parse(JSON.parse(json));
server.tool('price', Item.shape, async ({ sku }) => ({ content: [{ type: 'text', text: sku }] }));
server.prompt('offer', Item.shape, ({ sku }) => ({ description: sku, messages: [] }));
