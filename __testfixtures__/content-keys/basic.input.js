import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.tool('stock', async () => ({ content: [{ type: 'text', text: '7', unit: 'crates' }] }));
