import { completable, McpServer, type ToolCallback } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const fields = { sku: z.string().guid() };
const sell: ToolCallback<z.ZodObject<typeof fields>> = async ({ sku }) => ({ content: [{ type: 'text', text: sku }] });

server.registerTool('sell', { inputSchema: z.object(fields) }, sell);
server.registerPrompt('greet', { argsSchema: z.object({ name: completable(z.string(), () => ['Ada']).optional() }) }, () => ({ messages: [] }));
