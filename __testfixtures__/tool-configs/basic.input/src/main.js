export { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
export { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
