import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const TOOLS = [{ name: 'open', inputSchema: { type: 'object', properties: { door: { enum: ['front'] } } } }] as const;
const close = { name: 'close', inputSchema: { type: 'object', required: ['door'] } as const };

export function install(server: Server) {
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: TOOLS }));
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: [close] }));
}
