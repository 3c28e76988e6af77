import type { ToolCallback } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { AnySchema, ZodRawShapeCompat } from '@modelcontextprotocol/sdk/server/zod-compat.js';

export interface Definition<Args extends undefined | ZodRawShapeCompat | AnySchema = undefined> {
  schema: Args;
  handler: ToolCallback<Args>;
}
