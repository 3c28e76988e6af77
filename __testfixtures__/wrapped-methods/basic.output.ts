import type { McpServer } from '@modelcontextprotocol/server';

export function allowOnly(server: McpServer, names: string[]) {
  const original = server.registerTool.bind(server) as (...args: unknown[]) => unknown;
  server.registerTool = ((name: string, ...rest: unknown[]) => names.includes(name) && original(name, ...rest)) as typeof server.registerTool;
  server.registerTool('open', { description: 'Opens the shop' }, async () => ({ content: [] }));
}
