import type { z } from 'zod';
import type { ToolCallback } from './mcp-callbacks.js';

export interface Definition<Args extends undefined | Record<string, z.ZodType> | z.ZodType = undefined> {
  schema: Args;
  handler: ToolCallback<Args extends z.ZodRawShape ? z.ZodObject<Args> : Args extends z.ZodType ? Args : undefined>;
}
