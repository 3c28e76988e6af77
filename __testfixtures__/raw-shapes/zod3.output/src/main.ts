import { McpServer } from '@modelcontextprotocol/server';
import { booking } from './booking.js';
import { fromZod3 } from './zod3-adapter.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('book', { ...booking, inputSchema: fromZod3(booking.inputSchema) }, async ({ day }) => ({ content: [{ type: 'text', text: day.toISOString() }] }));
