import { McpServer } from 'mcp/server/mcp.js';

export const server = new McpServer({ name: 'shop', version: '1.0.0' });
