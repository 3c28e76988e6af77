import type { ServerContext } from '@modelcontextprotocol/server';

type Extra = ServerContext;

export const extra = { mcpReq: { id: 1, _meta: { progressToken: 'job' } }, sessionId: 'a' } as Extra;
