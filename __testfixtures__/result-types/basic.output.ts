import type { Server } from '@modelcontextprotocol/server';

const say = (text: string) => ({ content: [{ type: 'text' as const, text }] });

export function install(server: Server) {
  server.setRequestHandler('tools/call', async () => say('open'));
}
