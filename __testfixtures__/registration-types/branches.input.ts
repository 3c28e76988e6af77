import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const fieldsOf = (schema?: z.ZodObject): z.ZodRawShape | undefined => schema?.shape;

export function addJob(server: McpServer, input?: z.ZodObject, output?: z.ZodObject) {
  server.registerTool(
    'job',
    { inputSchema: input ? fieldsOf(input) : {}, outputSchema: output ? output : fieldsOf(input) },
    async () => ({ content: [] }),
  );
}
