import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export function relay(server: McpServer, upstream: Client) {
  server.registerTool('ping', {}, async (extra) => {
    await upstream.ping({ ...extra, timeout: 100 });
    await upstream.ping(extra);
    return { content: [] };
  });
}
