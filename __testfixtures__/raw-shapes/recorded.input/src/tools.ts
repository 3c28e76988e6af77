import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { z } from 'zod';

export function install(server: McpServer, shape: z.ZodRawShape) {
  server.registerTool('price', { inputSchema: shape }, async () => ({ content: [] }));
}
