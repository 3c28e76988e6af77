import type { CallToolRequest, CallToolResult, Server, ServerContext } from '@modelcontextprotocol/server';

interface Reply {
  content: { type: string; text?: string; data?: string }[];
  _meta?: Record<string, unknown>;
}

export function install(server: Server, reply: Reply) {
  server.setRequestHandler('tools/call', (async (request, extra): Promise<Reply> => {
    console.error(request.params.name, extra.mcpReq.id);
    return reply;
  }) as (request: CallToolRequest, ctx: ServerContext) => Promise<CallToolResult>);
}
