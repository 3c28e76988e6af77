import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

interface Tool<Input extends z.ZodRawShape, Output extends z.ZodRawShape> {
  input: Input;
  output?: Output;
}

export function add<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(server: McpServer, tool: Tool<Input, Output>) {
  const config = { inputSchema: tool.input as z.ZodRawShape, ...(tool.output ? { outputSchema: tool.output as z.ZodRawShape } : {}) };
  server.registerTool('sell', { ...config, inputSchema: z.object(config.inputSchema), outputSchema: asSchema(config.outputSchema) }, () => ({ content: [] }));
}

/** Makes a schema of a raw shape, and leaves anything else as it is. */
function asSchema<Shape extends z.ZodRawShape>(shape: Shape | undefined): z.ZodObject<Shape> | undefined;
function asSchema(source: z.ZodRawShape | z.ZodType | undefined): z.ZodType | undefined;
function asSchema(source: z.ZodRawShape | z.ZodType | undefined): unknown {
  return !source || '~standard' in source ? source : z.object(source);
}
