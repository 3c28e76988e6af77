import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';

interface Reply {
  content: { type: string; text?: string; data?: string }[];
  _meta?: Record<string, unknown>;
}

export function install(server: Server, reply: Reply) {
  server.setRequestHandler(CallToolRequestSchema, async (request, extra): Promise<Reply> => {
    console.error(request.params.name, extra.requestId);
    return reply;
  });
}
