import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export const tasks = new McpServer({ name: 'shop', version: '1.0.0' }).experimental.tasks;
