import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';

const RETRIED = [ErrorCode.RequestTimeout, ErrorCode.InternalError];

export async function ping(client: Client) {
  try {
    await client.ping();
  } catch (error) {
    if (RETRIED.includes((error as McpError).code)) return 'again';
    if (error instanceof McpError) throw new McpError(error.code, error.message);
    throw new McpError(ErrorCode.ConnectionClosed, 'gone');
  }
}
