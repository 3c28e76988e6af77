import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export function install(server: Pick<McpServer, 'tool'>) {
  server.tool('open', async () => ({ content: [] }));
}
