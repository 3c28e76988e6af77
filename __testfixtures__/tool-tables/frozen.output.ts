import type { Server, Tool } from '@modelcontextprotocol/server';

const TOOLS = [{ name: 'open', inputSchema: { type: 'object', properties: { door: { enum: ['front'] } } } as Tool['inputSchema'] }] as const;
const close = { name: 'close', inputSchema: { type: 'object', required: ['door'] } as Tool['inputSchema'] };

export function install(server: Server) {
  server.setRequestHandler('tools/list', async () => ({ tools: [...TOOLS] }));
  server.setRequestHandler('tools/list', async () => ({ tools: [close] }));
}
