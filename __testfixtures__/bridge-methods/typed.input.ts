import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

export function addAll(rows: Parameters<typeof Reflect.apply>[2][]) {
  for (const row of rows) (server.tool as (...args: unknown[]) => unknown).apply(server, Array.from(row));
}
