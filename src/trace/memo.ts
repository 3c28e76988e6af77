const MAX_NESTING = 400;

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

  /** `tooDeep` is the answer where going on could overflow the stack. */
  cached<K, T>(compute: (key: K) => T[], tooDeep: T[] = []): (key: K) => T[] {
    const entries = new Map<K, Entry<T>>();
    return (key) => {
      const known = entries.get(key);
      if (known) {
        this.lowest = Math.min(this.lowest, known.restsOn);
        return known.result;
      }
      if (this.depth >= MAX_NESTING) return tooDeep;
      const [depth, outerLowest, mark] = [this.depth++, this.lowest, this.provisional.length];
      const entry: Entry<T> = { result: [], restsOn: depth };
      entries.set(key, entry);
      this.lowest = Number.POSITIVE_INFINITY;
      entry.result = compute(key);
      this.depth--;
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
    const isFinal = this.lowest >= this.depth && this.depth < MAX_NESTING;
    this.lowest = Math.min(outerLowest, this.lowest);
    return { result, isFinal };
  }
}
