import { createMcpHandler } from 'mcp-handler';
import { z } from 'zod';

export const POST = createMcpHandler(
  (server) => {
    server.tool('open', { till: z.number() }, async ({ till }, extra) => ({
      content: [{ type: 'text', text: `${extra.authInfo?.clientId} opened till ${till}` }],
    }));
  },
  { serverInfo: { name: 'shop', version: '1.0.0' } },
  { basePath: '/api', maxDuration: 60, verboseLogs: true },
);
