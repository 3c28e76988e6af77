import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';

export async function isSlow(client: Client) {
  try {
    await client.ping();
  } catch (error) {
    return error instanceof McpError && error.code === ErrorCode.RequestTimeout;
  }
}
