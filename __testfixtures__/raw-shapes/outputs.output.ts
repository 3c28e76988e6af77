import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const outputSchema = { total: z.number() };
const reply = (data: Record<string, unknown>): CallToolResult => ({ content: [], structuredContent: data });
const config = { outputSchema };

export function install(server: McpServer) {
  server.registerTool('plain', { outputSchema: z.object(outputSchema) }, async () => ({ content: [], structuredContent: { total: 1 } }));
  server.registerTool('loose', { outputSchema: z.object(outputSchema) }, async () => reply({ total: 1 }));
  server.registerTool('whole', { outputSchema: z.object(outputSchema) }, async () => reply({ total: 1 }));
  server.registerTool('distant', config, async () => reply({ total: 1 }));
}
