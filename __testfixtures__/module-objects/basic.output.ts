import * as types from '@modelcontextprotocol/server';
import { ToolSchema } from '@modelcontextprotocol/core';

export const refusal = new types.ProtocolError(types.ProtocolErrorCode.InvalidParams, 'no');
export const isTool = (value: unknown) => ToolSchema.safeParse(value).success;
