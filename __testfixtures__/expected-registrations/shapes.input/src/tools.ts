import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export function install(server: McpServer) {
  server.registerTool('price', { inputSchema: { sku: z.string() } }, async () => ({ content: [] }));
}
