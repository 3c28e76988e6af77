import * as mcp from '@modelcontextprotocol/server';

export { ErrorCode, McpServer, ToolSchema } from '@modelcontextprotocol/server';
export const refusal = new mcp.McpError(mcp.ErrorCode.InvalidParams, 'no');
export const { CallToolResultSchema } = await import('@modelcontextprotocol/server');
