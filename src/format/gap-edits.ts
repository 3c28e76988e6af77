import { diffArrays } from 'diff/lib/diff/array.js';
import type { TextEdit } from '../plan/plan.js';

export interface GapEdit extends TextEdit {
  /** The same for the same change between the same words, wherever it is. */
  key: string;
}

/** Past this many words that come or go, the texts are not the same code in another layout. */
const MAX_CHANGED_WORDS = 2000;

function trimmed(from: string, to: string, offset: number): TextEdit {
  const shorter = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  while (head < shorter - tail && from[head] === to[head]) head++;
  // An editor cannot address the middle of a CRLF or of a surrogate pair.
  if (head > 0 && /[\r\uD800-\uDBFF]/.test(from[head - 1] as string)) head--;
  if (tail > 0 && /^(\r\n|[\s\S]?[\uDC00-\uDFFF])/.test(from.slice(Math.max(0, from.length - tail - 1)))) tail--;
  return { start: offset + head, end: offset + from.length - tail, text: to.slice(head, to.length - tail) };
}

/** The edits between two layouts of one text. A formatter keeps the words, so they lie in the gaps between those. */
export function gapEdits(from: string, to: string): GapEdit[] {
  if (from === to) return [];
  const [old, fresh] = [from, to].map((text) => [...text.matchAll(/\w+/g)]) as [RegExpExecArray[], RegExpExecArray[]];
  const wordsOf = (matches: RegExpExecArray[]): string[] => matches.map(([word]) => word);
  const parts = diffArrays(wordsOf(old), wordsOf(fresh), { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const edits: GapEdit[] = [];
  let [oldIndex, freshIndex, oldEnd, freshEnd, previous] = [0, 0, 0, 0, ''];
  const closeGap = (oldStart: number, freshStart: number, word: string): void => {
    const [was, is] = [from.slice(oldEnd, oldStart), to.slice(freshEnd, freshStart)];
    if (was !== is) edits.push({ ...trimmed(was, is, oldEnd), key: [previous, was, is, word].join('\0') });
    [oldEnd, freshEnd, previous] = [oldStart + word.length, freshStart + word.length, word];
  };
  for (const { added, removed, value } of parts) {
    if (added) freshIndex += value.length;
    else if (removed) oldIndex += value.length;
    else for (const word of value) closeGap(old[oldIndex++]?.index ?? 0, fresh[freshIndex++]?.index ?? 0, word);
  }
  closeGap(from.length, to.length, '');
  return edits;
}
