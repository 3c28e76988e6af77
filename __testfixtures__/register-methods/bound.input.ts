import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export function install(server: McpServer) {
  const add = server.tool.bind(server);
  add('price', { sku: z.string() }, async ({ sku }, extra) => ({ content: [], isError: !sku || extra.signal.aborted }));
}
