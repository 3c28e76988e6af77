import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export const work = async (_args, extra) => ({ content: [], _meta: { token: extra._meta?.progressToken } });
const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.tool('work', {}, work);
server.tool('as-admin', {}, (args, extra) => work(args, { ...extra, authInfo: { clientId: 'admin' } }));
