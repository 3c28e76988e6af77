const { McpServer } = require('@modelcontextprotocol/server');
const { z } = require('zod');
const { fromZod3 } = require('./zod3-adapter');

const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.registerTool('book', { inputSchema: fromZod3({ day: z.coerce.date() }) }, async () => ({ content: [] }));
