import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { booking } from './booking.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('book', booking, async ({ day }) => ({ content: [{ type: 'text', text: day.toISOString() }] }));
