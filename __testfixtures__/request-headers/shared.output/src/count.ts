import type { Extra } from './log.js';
import { requestInfoOf } from './request-info.js';

export const count = (extra: Extra) => Object.keys(requestInfoOf(extra.http?.req)?.headers ?? {}).length;
