import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';

export function rethrow(error: unknown): never {
  throw error instanceof McpError ? error : new McpError(ErrorCode.RequestTimeout, 'too slow');
}
