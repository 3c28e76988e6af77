export { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
