const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { z } = require('zod');

const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.tool('book', { day: z.coerce.date() }, async () => ({ content: [] }));
