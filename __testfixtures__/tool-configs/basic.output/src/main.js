export { McpServer } from '@modelcontextprotocol/server';
export { ToolSchema } from '@modelcontextprotocol/core';
