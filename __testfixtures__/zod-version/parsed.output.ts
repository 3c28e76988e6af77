import { McpServer } from '@modelcontextprotocol/server';
import { ZodError, type ZodRawShape, z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const Order = z.object({ count: z.number().int().min(1).default(1), note: z.string().trim().prefault(' ') });
const fields: ZodRawShape = Order.omit({ note: true }).shape;

server.registerTool('sell', { inputSchema: z.object(fields) }, async () => ({ content: [] }));

export function faultsOf(order: unknown) {
  try {
    return Order.parse(order).note.length > 0 ? [] : ['no note'];
  } catch (error) {
    return error instanceof ZodError ? error.issues.map((issue) => issue.message) : [];
  }
}
