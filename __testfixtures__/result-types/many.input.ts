import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';

async function run(name: string) {
  if (name === 'open') return { content: [{ type: 'text', text: 'opened' }] };
  if (name === 'close') return { content: [{ type: 'text', text: 'closed' }] };
  return { content: [{ type: 'text', text: 'unknown' }], isError: true };
}

export function install(server: Server) {
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => run(params.name));
}
