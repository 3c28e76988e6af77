import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;
type Call = Pick<Extra, 'signal'> & Partial<Pick<Extra, '_meta' | 'authInfo'>>;

export const isLate = ({ signal, _meta }: Call) => signal.aborted && !_meta;
export const isEarly = (extra: Partial<Extra>) => !extra.signal?.aborted;
isLate({ signal: AbortSignal.abort() });
