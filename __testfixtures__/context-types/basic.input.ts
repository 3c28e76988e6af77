import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';

export type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;
export const tenantOf = (meta: Extra['_meta']) => meta?.tenant;
export const isWanted = (extra: Pick<Extra, 'signal'>) => !extra.signal.aborted;
