import { createMcpHandler } from 'mcp-handler';
import { z } from 'zod';

export const POST = onlyAt('/api/mcp', createMcpHandler(
  (server) => {
    server.registerTool('open', { inputSchema: z.object({ till: z.number() }) }, async ({ till }, extra) => ({
      content: [{ type: 'text', text: `${extra.http?.authInfo?.clientId} opened till ${till}` }],
    }));
  },
  { serverInfo: { name: 'shop', version: '1.0.0' }, verboseLogs: true },
));

/** mcp-handler answers on every path that reaches it, so this turns away the others. */
function onlyAt(path: string, handler: (request: Request) => Promise<Response>) {
  return (request: Request) =>
    new URL(request.url).pathname === path
      ? handler(request)
      : Promise.resolve(new Response('Not found', { status: 404 }));
}
