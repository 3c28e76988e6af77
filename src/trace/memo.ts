import type { Budget } from './budget.js';

interface Entry<T> {
  result: T[];
  /** The depth of the outermost unfinished question that the result rests on. */
  restsOn: number;
}

/**
 * Remembers the answers to questions that may depend on themselves. A question that is met again while it is open
 * counts as having no answer, and what was worked out on that footing is forgotten once it closes.
 */
export class Memo {
  private depth = 0;
  private lowest = Number.POSITIVE_INFINITY;
  private readonly provisional: (() => void)[] = [];

  constructor(private readonly budget: Budget) {}

  /** Whether what the innermost open question has found so far depends on no question around it. */
  get restsOnNothing(): boolean {
    return this.lowest >= this.depth - 1;
  }

  /** `tooDeep` is the answer where going on could overflow the stack. */
  cached<K, T>(compute: (key: K) => T[], tooDeep: T[] = []): (key: K) => T[] {
    const entries = new Map<K, Entry<T>>();
    return (key) => {
      const known = entries.get(key);
      if (known) {
        this.lowest = Math.min(this.lowest, known.restsOn);
        return known.result;
      }
      if (this.budget.isTooDeep) return tooDeep;
      const [depth, outerLowest, mark] = [this.depth++, this.lowest, this.provisional.length];
      const entry: Entry<T> = { result: [], restsOn: depth };
      entries.set(key, entry);
      this.lowest = Number.POSITIVE_INFINITY;
      try {
        entry.result = this.budget.step(() => compute(key));
      } catch (error) {
        // The run goes on without the rule that asked, and must not take half an answer for a whole one.
        entries.delete(key);
        this.lowest = outerLowest;
        while (this.provisional.length > mark) this.provisional.pop()?.();
        throw error;
      } finally {
        this.depth--;
      }
      if (this.lowest < depth) {
        entry.restsOn = this.lowest;
        this.provisional.push(() => entries.delete(key));
      } else {
        entry.restsOn = Number.POSITIVE_INFINITY;
        while (this.provisional.length > mark) this.provisional.pop()?.();
      }
      this.lowest = Math.min(outerLowest, entry.restsOn);
      return entry.result;
    };
  }

  /** Tells whether what `ask` returns rests on no unfinished question, and so may be kept. */
  watch<T>(ask: () => T): { result: T; isFinal: boolean } {
    const outerLowest = this.lowest;
    this.lowest = Number.POSITIVE_INFINITY;
    const result = ask();
    const isFinal = this.lowest >= this.depth && !this.budget.isTooDeep;
    this.lowest = Math.min(outerLowest, this.lowest);
    return { result, isFinal };
  }
}
