import type { McpServer } from '@modelcontextprotocol/server';

export function install(server: McpServer) {
  new WeakRef(server).deref()?.registerTool('open', {}, async () => ({ content: [] }));
}
