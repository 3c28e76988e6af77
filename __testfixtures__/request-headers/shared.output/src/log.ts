import type { ServerContext } from '@modelcontextprotocol/server';
import { requestInfoOf } from './request-info.js';

export type Extra = ServerContext;
export const log = (extra: Extra) => console.error(requestInfoOf(extra.http?.req)?.headers);
