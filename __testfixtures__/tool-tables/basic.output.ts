import type { Server, Tool } from '@modelcontextprotocol/server';

const TOOLS: Tool[] = [{ name: 'open', inputSchema: { type: 'object' } }];

export function install(server: Server) {
  server.setRequestHandler('tools/list', async () => ({ tools: TOOLS }));
}
