import type { Client } from '@modelcontextprotocol/client';
import type { McpServer } from '@modelcontextprotocol/server';

export function relay(server: McpServer, upstream: Client) {
  server.registerTool('ping', {}, async (extra) => {
    await upstream.ping({ signal: extra.mcpReq.signal, timeout: 100 });
    await upstream.ping({ signal: extra.mcpReq.signal });
    return { content: [] };
  });
}
