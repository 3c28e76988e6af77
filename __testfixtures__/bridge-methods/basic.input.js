import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
export const addTool = (name, ...rest) => server.tool(`shop_${name}`, ...rest);
