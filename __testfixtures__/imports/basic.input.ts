import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';

export const refusal = new McpError(ErrorCode.InvalidParams, 'no');
await new McpServer({ name: 'shop', version: '1.0.0' }).connect(new StdioServerTransport());
