import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const original = server.tool.bind(server);
server.tool = (...args) => original(args[0], args[1].trim(), args[2]);
