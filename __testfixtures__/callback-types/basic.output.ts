import type { ToolCallback } from '@modelcontextprotocol/server';
import { z } from 'zod';

export const fields = { sku: z.string() };
export const price: ToolCallback<z.ZodObject<typeof fields>> = ({ sku }) => ({ content: [{ type: 'text', text: sku }] });
