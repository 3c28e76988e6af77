import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';

export const totalOf = (result: CallToolResult) => result.structuredContent?.total;
