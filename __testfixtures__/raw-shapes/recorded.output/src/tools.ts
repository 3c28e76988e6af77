import type { McpServer } from '@modelcontextprotocol/server';
import type { z } from 'zod';

export function install(server: McpServer, shape: z.ZodRawShape) {
  server.registerTool('price', { inputSchema: shape as Record<string, z.ZodType> }, async () => ({ content: [] }));
}
