import type { Tool } from '@modelcontextprotocol/server';

export function describe(name: string, properties: Record<string, object>): Tool {
  return { name, inputSchema: { type: 'object', properties } as Tool['inputSchema'] };
}
