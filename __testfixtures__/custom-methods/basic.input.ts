import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { z } from 'zod';

const Reserve = z.object({ method: z.literal('seats/reserve'), params: z.object({ row: z.string() }) });

export function install(server: Server) {
  server.setRequestHandler(Reserve, async (request) => ({ row: request.params.row }));
}
