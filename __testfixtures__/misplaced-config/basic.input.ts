import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const ABOUT = 'Counts the stock';

server.registerTool('count', { inputSchema: ABOUT }, async () => ({ content: [] }));
