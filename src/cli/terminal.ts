const QUIET_MS = 400;
const REDRAW_MS = 80;

export function usesColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb';
}

/** Runs `work`, and shows its progress on a terminal once it has taken long enough to be noticed. */
export function withProgress<Result>(work: (onProgress?: (done: number, total: number) => void) => Result): Result {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work();
  let nextDraw = Date.now() + QUIET_MS;
  let hasDrawn = false;
  try {
    return work((done, total) => {
      if (Date.now() < nextDraw) return;
      [nextDraw, hasDrawn] = [Date.now() + REDRAW_MS, true];
      process.stderr.write(`\rPlanning: ${done} of ${total} files\x1b[K`);
    });
  } finally {
    if (hasDrawn) process.stderr.write('\r\x1b[K');
  }
}
