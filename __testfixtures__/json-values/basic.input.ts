import type { Tool } from '@modelcontextprotocol/sdk/types.js';

export function describe(name: string, properties: Record<string, object>): Tool {
  return { name, inputSchema: { type: 'object', properties } };
}
