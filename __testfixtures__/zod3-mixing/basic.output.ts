import { ToolSchema } from '@modelcontextprotocol/core';
import { z } from 'zod';

export type ToolInput = (typeof ToolSchema.shape.inputSchema)['_output'];
export const Seats = z.object({ free: z.number() }).passthrough();
