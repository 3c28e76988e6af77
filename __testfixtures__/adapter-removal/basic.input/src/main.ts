import { completable, McpServer, type ToolCallback } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { fromZod3, type Zod3 } from './zod3-adapter.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const fields = { sku: z.string().uuid() };
const sell: ToolCallback<Zod3<z.ZodObject<typeof fields>>> = async ({ sku }) => ({ content: [{ type: 'text', text: sku }] });

server.registerTool('sell', { inputSchema: fromZod3(fields) }, sell);
server.registerPrompt('greet', { argsSchema: fromZod3({ name: completable(z.string().optional(), () => ['Ada']) }, 'none') }, () => ({ messages: [] }));
