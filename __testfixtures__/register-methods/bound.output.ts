import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export function install(server: McpServer) {
  const add = server.registerTool.bind(server);
  add('price', { inputSchema: z.object({ sku: z.string() }) }, async ({ sku }, extra) => ({ content: [], isError: !sku || extra.mcpReq.signal.aborted }));
}
