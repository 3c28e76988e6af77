import { getHeapStatistics } from 'node:v8';
import { UsageError } from './usage-error.js';

/** The part of the limit that is for new objects alone, and a margin for work between two looks. */
const RESERVED = 56 * 2 ** 20;
const USABLE_SHARE = 0.9;

/** V8 ends the process with a crash dump when its heap is full, so the run stops a little before. */
export function assertMemoryFor(bytes = 0): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used + bytes < (limit - RESERVED) * USABLE_SHARE) return;
  const megabytes = Math.round(limit / 2 ** 20);
  throw new UsageError(
    `Out of memory at a limit of ${megabytes} MB. Nothing was changed. Raise it with NODE_OPTIONS=--max-old-space-size=${megabytes * 2}.`,
  );
}
