import type { McpServer, ToolCallback } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export function add<Shape extends z.ZodRawShape>(server: McpServer, shape: Shape, run: ToolCallback<Shape>) {
  server.registerTool('generic', { inputSchema: shape }, run);
}

export function logged(run: ToolCallback<z.ZodRawShape>): ToolCallback<z.ZodRawShape> {
  return async (args, extra) => {
    const result = await run(args, extra);
    console.error(result.content.length, result.structuredContent?.total, z.string());
    return result;
  };
}
