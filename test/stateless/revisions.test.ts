import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { TextEdit } from '../../src/plan/plan.js';
import { composeEdits } from '../../src/planner/revisions.js';

const apply = (text: string, edits: TextEdit[]) =>
  edits.reduceRight((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);

const steps = fc.array(fc.tuple(fc.nat(6), fc.nat(4), fc.string({ maxLength: 5 })), { maxLength: 6 });

/** Sorted, disjoint edits: each step skips some characters and replaces some. */
function editsOf(text: string, given: [number, number, string][]) {
  let end = 0;
  return given.map(([skipped, length, written]) => {
    const start = Math.min(end + skipped, text.length);
    end = Math.min(start + length, text.length);
    return { start, end, text: written };
  });
}

test('two rounds of edits become one with the same result', () => {
  const property = fc.property(fc.string({ maxLength: 40, size: 'max' }), steps, steps, (text, earlier, later) => {
    const first = editsOf(text, earlier);
    const second = editsOf(apply(text, first), later);
    const result = apply(apply(text, first), second);
    const edits = composeEdits(first, second, result);
    expect(apply(text, edits)).toBe(result);
    expect(edits.every((edit, index) => edit.start <= edit.end && edit.start >= (edits[index - 1]?.end ?? 0))).toBe(
      true,
    );
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
