import * as types from '@modelcontextprotocol/sdk/types.js';

export const refusal = new types.McpError(types.ErrorCode.InvalidParams, 'no');
export const isTool = (value: unknown) => types.ToolSchema.safeParse(value).success;
