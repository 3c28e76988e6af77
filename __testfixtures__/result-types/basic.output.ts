import type { Server, Tool } from '@modelcontextprotocol/server';

const TOOLS: Tool[] = [{ name: 'open', inputSchema: { type: 'object' } }];
const say = (text: string) => ({ content: [{ type: 'text' as const, text }] });

export function install(server: Server) {
  server.setRequestHandler('tools/list', async () => ({ tools: TOOLS }));
  server.setRequestHandler('tools/call', async () => say('open'));
}
