import { assertMemoryFor } from '../plan/memory.js';

const PER_QUESTION = 10_000;
/** Past this much in all, searches lead everywhere in the project, and later questions get less. */
const GENEROUS_TOTAL = 20_000;
const MORE_PER_SDK_FILE = 300;
const PER_LATE_QUESTION = 100;
const OVERDRAFT = 1_000;
/** Levels of questions within questions. More could overflow the stack. */
const MAX_DEPTH = 400;
const MEMORY_CHECK_INTERVAL = 4096;

/** The one bound on the tracer's work. Whoever is refused by it answers "cannot tell". */
export class Budget {
  private depth = 0;
  private left = 0;
  private steps = 0;
  private sdkFiles?: number;

  constructor(private readonly countSdkFiles: () => number) {}

  get isTooDeep(): boolean {
    return this.depth >= MAX_DEPTH;
  }

  /** A search that has started may go on for a while with nothing left, but not for ever. */
  get isOverdrawn(): boolean {
    return this.left < -OVERDRAFT;
  }

  private get isGenerous(): boolean {
    if (this.steps < GENEROUS_TOTAL) return true;
    this.sdkFiles ??= this.countSdkFiles();
    return this.steps < GENEROUS_TOTAL + this.sdkFiles * MORE_PER_SDK_FILE;
  }

  /** Takes one step of a question. The outermost step starts a new question. */
  step<T>(work: () => T): T {
    if (this.depth++ === 0) this.left = this.isGenerous ? PER_QUESTION : PER_LATE_QUESTION;
    this.left--;
    try {
      if (++this.steps % MEMORY_CHECK_INTERVAL === 0) assertMemoryFor();
      return work();
    } finally {
      this.depth--;
    }
  }

  /** Whether a search of about this many steps may start. */
  allows(steps = 1): boolean {
    return this.left >= steps && !this.isTooDeep;
  }

  /** Pays for work that is not made of steps, if there is enough left. */
  spend(steps: number): boolean {
    if (!this.allows(steps)) return false;
    this.left -= steps;
    this.steps += Math.floor(steps);
    return true;
  }
}
