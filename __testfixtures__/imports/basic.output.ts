import { McpServer, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

export const refusal = new ProtocolError(ProtocolErrorCode.InvalidParams, 'no');
await new McpServer({ name: 'shop', version: '1.0.0' }).connect(new StdioServerTransport());
