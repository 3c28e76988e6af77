import type { CallToolResult } from '@modelcontextprotocol/server';

export const totalOf = (result: CallToolResult) => (result.structuredContent as Record<string, unknown> | undefined)?.total;
