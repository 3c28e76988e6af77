import type { McpServer } from '@modelcontextprotocol/server';

export function install(server: Pick<McpServer, 'registerTool'>) {
  server.registerTool('open', {}, async () => ({ content: [] }));
}
