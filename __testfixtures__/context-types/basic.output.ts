import type { ServerContext } from '@modelcontextprotocol/server';

export type Extra = ServerContext;
export const tenantOf = (meta: Extra['mcpReq']['_meta']) => meta?.tenant;
export const isWanted = (extra: { mcpReq: Pick<Extra['mcpReq'], 'signal'> }) => !extra.mcpReq.signal.aborted;
