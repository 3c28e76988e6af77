import type { ToolCallback } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export const fields = { sku: z.string() };
export const price: ToolCallback<typeof fields> = ({ sku }) => ({ content: [{ type: 'text', text: sku }] });
