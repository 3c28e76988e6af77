import type { CallToolResult, Server } from '@modelcontextprotocol/server';

async function run(name: string): Promise<CallToolResult> {
  if (name === 'open') return { content: [{ type: 'text', text: 'opened' }] };
  if (name === 'close') return { content: [{ type: 'text', text: 'closed' }] };
  return { content: [{ type: 'text', text: 'unknown' }], isError: true };
}

export function install(server: Server) {
  server.setRequestHandler('tools/call', ({ params }) => run(params.name));
}
