import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

export function add(name: string, config: { inputSchema: z.ZodRawShape }, outputSchema?: z.ZodRawShape) {
  server.registerTool(name, { ...config, inputSchema: z.object(config.inputSchema) }, async () => ({ content: [] }));
  server.registerTool(`${name}2`, { outputSchema: asSchema(outputSchema) }, async () => ({ content: [] }));
}

/** Makes a schema of a raw shape, and leaves anything else as it is. */
function asSchema<Shape extends z.ZodRawShape>(shape: Shape | undefined): z.ZodObject<Shape> | undefined;
function asSchema(source: z.ZodRawShape | z.ZodType | undefined): z.ZodType | undefined;
function asSchema(source: z.ZodRawShape | z.ZodType | undefined): unknown {
  return !source || '~standard' in source ? source : z.object(source);
}
