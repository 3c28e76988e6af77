import RandExp from 'randexp';

const SAMPLES = 40;

function compile(pattern: string): RegExp | undefined {
  try {
    return new RegExp(pattern, pattern.includes('\\p{') ? 'u' : '');
  } catch {
    return undefined;
  }
}

/** Seeded strings that are meant to match. A look-ahead may defeat the generator. */
export function stringsMatching(pattern: string, amount: number): string[] {
  let state = 1;
  try {
    const generator = new RandExp(pattern);
    generator.max = 8;
    generator.randInt = (low, high) => {
      state = (state * 48_271) % 2_147_483_647;
      return low + (state % (high - low + 1));
    };
    return Array.from({ length: amount }, () => generator.gen());
  } catch {
    return [];
  }
}

export function matchesAll(patterns: string[], text: string): boolean {
  return patterns.every((pattern) => compile(pattern)?.test(text) ?? true);
}

/** Whether two sets of patterns agree on strings made from each, and on near misses of those. */
export function acceptSameStrings(before: string[], after: string[]): boolean {
  return [...before, ...after].every((pattern) => {
    const made = stringsMatching(pattern, SAMPLES);
    const tried = made.flatMap((text) => [
      text,
      `${text}x`,
      `-${text}`,
      text.slice(1),
      text + text,
      text.toUpperCase(),
    ]);
    return made.length > 0 && tried.every((text) => matchesAll(before, text) === matchesAll(after, text));
  });
}
