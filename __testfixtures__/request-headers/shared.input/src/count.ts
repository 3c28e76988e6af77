import type { Extra } from './log.js';

export const count = (extra: Extra) => Object.keys(extra.requestInfo?.headers ?? {}).length;
