import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { RequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

const Status = z.object({ method: z.literal('seats/status') });
const Free = RequestSchema.extend({ method: z.literal('seats/free'), params: z.object({ row: z.string() }) });
const free = async (request: z.infer<typeof Free>) => ({ row: request.params.row });

export function install(server: Server) {
  server.setRequestHandler(Status, async () => ({ open: true }));
  server.setRequestHandler(Free, free);
  server.setRequestHandler(
    z.object({ method: z.literal('seats/hold'), params: z.object({ row: z.string() }) }),
    async ({ params: { row } }, extra) => ({ row, id: extra.requestId }),
  );
}
