import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export function install(server: McpServer) {
  new WeakRef(server).deref()?.tool('open', async () => ({ content: [] }));
}
