import { ErrorCode, McpError } from './sdk.js';

export const refusal = new McpError(ErrorCode.InvalidParams, 'no');
