import type { Server } from '@modelcontextprotocol/server';

export function install(server: Server) {
  server.setRequestHandler('prompts/list', async () => ({ prompts: [] }));
}
