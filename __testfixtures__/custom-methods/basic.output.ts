import type { Server } from '@modelcontextprotocol/server';
import { z } from 'zod';

const Reserve = z.object({ method: z.literal('seats/reserve'), params: z.object({ row: z.string() }) });

export function install(server: Server) {
  server.setRequestHandler('seats/reserve', { params: Reserve.shape.params }, async (params) => ({ row: params.row }));
}
