import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

export function add(name: string, config: { inputSchema: z.ZodRawShape }, outputSchema?: z.ZodRawShape) {
  server.registerTool(name, config, async () => ({ content: [] }));
  server.registerTool(`${name}2`, { outputSchema }, async () => ({ content: [] }));
}
