import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const fieldsOf = (schema?: z.ZodObject): z.ZodRawShape | undefined => schema?.shape;

export function addJob(server: McpServer, input?: z.ZodObject, output?: z.ZodObject) {
  server.registerTool(
    'job',
    { inputSchema: asSchema(input ? fieldsOf(input) : {}), outputSchema: asSchema(output ? output : fieldsOf(input)) },
    async () => ({ content: [] }),
  );
}

/** Makes a schema of a raw shape, and leaves anything else as it is. */
function asSchema<Shape extends z.ZodRawShape>(shape: Shape | undefined): z.ZodObject<Shape> | undefined;
function asSchema(source: z.ZodRawShape | z.ZodType | undefined): z.ZodType | undefined;
function asSchema(source: z.ZodRawShape | z.ZodType | undefined): unknown {
  return !source || '~standard' in source ? source : z.object(source);
}
