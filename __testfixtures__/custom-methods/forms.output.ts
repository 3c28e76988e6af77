import type { Server } from '@modelcontextprotocol/server';
import { RequestSchema } from '@modelcontextprotocol/core';
import { z } from 'zod';

const Free = RequestSchema.extend({ method: z.literal('seats/free'), params: z.object({ row: z.string() }) });
const free = async (request: z.infer<typeof Free>) => ({ row: request.params.row });

export function install(server: Server) {
  server.setRequestHandler('seats/status', { params: z.object({}) }, async () => ({ open: true }));
  server.setRequestHandler('seats/free', { params: Free.shape.params }, (params) => free({ method: 'seats/free', params }));
  server.setRequestHandler(
    'seats/hold',
    { params: z.object({ row: z.string() }) },
    async ({ row }, extra) => ({ row, id: extra.mcpReq.id }),
  );
}
