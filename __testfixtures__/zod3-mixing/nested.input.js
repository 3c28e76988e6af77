import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

export const Catalogue = z.object({ tools: z.array(ToolSchema) });
