import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { ToolCallback } from './mcp-callbacks.js';

export function add<Shape extends z.ZodRawShape>(server: McpServer, shape: Shape, run: ToolCallback<ReturnType<typeof z.object<Shape>>>) {
  server.registerTool('generic', { inputSchema: z.object(shape) }, run);
}

export function logged(run: ToolCallback<z.ZodObject<z.ZodRawShape>>): ToolCallback<z.ZodObject<z.ZodRawShape>> {
  return async (args, extra) => {
    const result = await run(args, extra);
    console.error(result.content.length, (result.structuredContent as Record<string, unknown> | undefined)?.total, z.string());
    return result;
  };
}
