import * as mcp from '@modelcontextprotocol/server';

export { McpServer, ProtocolErrorCode as ErrorCode } from '@modelcontextprotocol/server';
export { ToolSchema } from '@modelcontextprotocol/core';
export const refusal = new mcp.ProtocolError(mcp.ProtocolErrorCode.InvalidParams, 'no');
export const { CallToolResultSchema } = await import('@modelcontextprotocol/core');
