import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export function allowOnly(server: McpServer, names: string[]) {
  const original = server.tool.bind(server) as (...args: unknown[]) => unknown;
  server.tool = ((name: string, ...rest: unknown[]) => names.includes(name) && original(name, ...rest)) as typeof server.tool;
  server.tool('open', 'Opens the shop', async () => ({ content: [] }));
}
