// Turns revisions into the plain data of a plan.
import type { FileChange, Finding, Position } from '../plan/plan.js';
import { isScript } from '../syntax/source.js';
import type { Revision, Revisions } from './revisions.js';

const MANIFEST = /(^|\/)(package\.json|deno\.jsonc?|import[_-]?map\.json|pnpm-workspace\.yaml|\.yarnrc\.yml)$/;

function positionsIn(text: string): (offset: number) => Position {
  const starts = [text.startsWith('\uFEFF') ? 1 : 0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(0, offset - (starts[low] as number)) + 1 };
  };
}

const byPath = (revisions: Revisions): Revision[] => [...revisions.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
const writeRank = ({ kind, before, deleted }: FileChange): number =>
  kind === 'manifest' || deleted ? 2 : before === undefined ? 0 : 1;

export function changesOf(revisions: Revisions): FileChange[] {
  const changes = byPath(revisions).flatMap(({ path, before, text, edits, needs }): FileChange[] => {
    if (text === (before ?? '')) return [];
    const kind = MANIFEST.test(path) ? 'manifest' : isScript({ path, text }) ? 'source' : 'config';
    return [
      {
        path,
        kind,
        ...(before !== undefined && { before }),
        after: text,
        ...(text === '' && { deleted: true }),
        edits,
        needs,
      },
    ];
  });
  return changes.sort((a, b) => writeRank(a) - writeRank(b));
}

export function findingsOf(revisions: Revisions): Finding[] {
  return byPath(revisions).flatMap(({ path, before = '', text, notes }) => {
    if (notes.length === 0) return [];
    const [inBefore, inAfter] = [positionsIn(before), positionsIn(text)];
    return notes
      .toSorted((a, b) => a.at.start - b.at.start)
      .map(({ rule, status, at, offset, message, cause, advice, quickFix }) => ({
        rule,
        status,
        path,
        range: { start: inBefore(at.start), end: inBefore(at.end) },
        positionAfter: inAfter(offset),
        message,
        ...(cause !== undefined && { cause }),
        ...(advice !== undefined && { advice }),
        ...(quickFix && { quickFix }),
      }));
  });
}
