import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';

const asFault = (error: unknown): McpError => (error instanceof McpError ? error : new McpError(ErrorCode.InternalError, 'failed'));

export const ping = (client: Client) => client.ping().catch(asFault);
export const isUnknown = (error: unknown) => error instanceof McpError && error.code === ErrorCode.MethodNotFound;
