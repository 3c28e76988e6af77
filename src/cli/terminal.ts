import type { PlanOptions } from '../plan/plan.js';

const QUIET_MS = 400;
const REDRAW_MS = 80;

export function usesColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb';
}

/** Runs `work`, and shows its progress on a terminal once it has taken long enough to be noticed. */
export function withProgress<Result>(work: (onProgress?: PlanOptions['onProgress']) => Result): Result {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work();
  let nextDraw = Date.now() + QUIET_MS;
  let hasDrawn = false;
  try {
    return work((done, total, step) => {
      // The compiler gives no word until it is done.
      if (step === 'plan' && Date.now() < nextDraw) return;
      [nextDraw, hasDrawn] = [Date.now() + REDRAW_MS, true];
      process.stderr.write(`\r${step === 'plan' ? `Planning: ${done} of ${total} files` : 'Checking types'}\x1b[K`);
    });
  } finally {
    if (hasDrawn) process.stderr.write('\r\x1b[K');
  }
}
