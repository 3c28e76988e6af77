import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const say = (text: string) => ({ content: [{ type: 'text', text }] });

export function install(server: Server) {
  server.setRequestHandler(CallToolRequestSchema, async () => say('open'));
}
