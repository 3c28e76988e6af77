import type { ServerContext } from '@modelcontextprotocol/server';

type Extra = ServerContext;
type Call = { mcpReq: Pick<Extra['mcpReq'], 'signal'> } & Partial<Pick<Extra, 'http'> & { mcpReq: Partial<Pick<Extra['mcpReq'], '_meta'>> }>;

export const isLate = ({ mcpReq: { signal, _meta } }: Call) => signal.aborted && !_meta;
export const isEarly = (extra: Partial<Omit<Extra, 'mcpReq'> & { mcpReq: Partial<Extra['mcpReq']> }>) => !extra.mcpReq?.signal?.aborted;
isLate({ mcpReq: { signal: AbortSignal.abort() } });
