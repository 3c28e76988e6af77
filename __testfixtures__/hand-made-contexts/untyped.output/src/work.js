import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export const work = async (_args, extra) => ({ content: [], _meta: { token: extra.mcpReq._meta?.progressToken } });
const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.registerTool('work', { inputSchema: z.object({}) }, work);
server.registerTool('as-admin', { inputSchema: z.object({}) }, (args, extra) => work(args, { ...extra, http: { ...extra.http, authInfo: { clientId: 'admin' } } }));
