// Joins two rounds of edits to a file, so that the plan speaks only of the file as it was read and as it ends up.
import type { FileChange, Finding, Position, TextEdit } from '../plan/plan.js';
import { positionsIn } from './drafts.js';

export interface Revision {
  readonly path: string;
  readonly before: string | undefined;
  readonly text: string;
  moved(offset: number): number;
  change(): FileChange | undefined;
  findings(): Finding[];
}

function offsetIn(text: string, { line, column }: Position): number {
  let start = text.startsWith('\uFEFF') ? 1 : 0;
  for (let at = 1; at < line; at++) start = text.indexOf('\n', start) + 1;
  return start + column - 1;
}

const growthOf = ({ start, end, text }: TextEdit): number => text.length - (end - start);

/** The edits that do `first` and then `second`, which gives `result`. Those that touch become one. */
export function composeEdits(first: TextEdit[], second: TextEdit[], result: string): TextEdit[] {
  let shift = 0;
  const inBetween = [
    ...first.map((edit) => {
      const start = edit.start + shift;
      shift += growthOf(edit);
      return { start, end: start + edit.text.length, earlier: growthOf(edit), later: 0 };
    }),
    ...second.map((edit) => ({ start: edit.start, end: edit.end, earlier: 0, later: growthOf(edit) })),
  ].sort((a, b) => a.start - b.start);
  const edits: TextEdit[] = [];
  let [earlier, later] = [0, 0];
  for (let index = 0; index < inBetween.length; ) {
    const { start } = inBetween[index] as { start: number };
    const [from, textStart] = [start - earlier, start + later];
    let end = start;
    for (let span = inBetween[index]; span && span.start <= end; span = inBetween[++index]) {
      end = Math.max(end, span.end);
      earlier += span.earlier;
      later += span.later;
    }
    edits.push({ start: from, end: end - earlier, text: result.slice(textStart, end + later) });
  }
  return edits;
}

/** The offset that `revision` moves to `target`. For text that it wrote, that is the nearest one before. */
function originOf(revision: Revision, edits: TextEdit[], target: number): number {
  let shift = 0;
  for (const edit of edits) {
    if (target < edit.start + shift) break;
    if (target < edit.start + shift + edit.text.length) {
      let [best, distance] = [edit.start, Infinity];
      for (let offset = edit.start; offset <= edit.end; offset++) {
        const gap = target - revision.moved(offset);
        if (gap >= 0 && gap < distance) [best, distance] = [offset, gap];
      }
      return best;
    }
    shift += growthOf(edit);
  }
  return target - shift;
}

/** `second` revises the text that `first` leaves. */
export function compose(first: Revision, second: Revision): Revision {
  const { path, before } = first;
  const [earlier, later] = [first.change(), second.change()];
  return {
    path,
    before,
    text: second.text,
    moved: (offset) => second.moved(first.moved(offset)),
    change: () =>
      earlier && later
        ? { ...earlier, after: later.after, edits: composeEdits(earlier.edits, later.edits, later.after) }
        : (earlier ?? later),
    findings() {
      const [inBefore, inAfter] = [positionsIn(before ?? ''), positionsIn(second.text)];
      const back = (position: Position): Position =>
        inBefore(originOf(first, earlier?.edits ?? [], offsetIn(first.text, position)));
      const isAhead = (a: Position, b: Position): number => a.line - b.line || a.column - b.column;
      return [
        ...first
          .findings()
          .map((it) => ({ ...it, positionAfter: inAfter(second.moved(offsetIn(first.text, it.positionAfter))) })),
        ...second.findings().map((it) => {
          const [start, end] = [back(it.range.start), back(it.range.end)];
          return { ...it, range: { start, end: isAhead(start, end) > 0 ? start : end } };
        }),
      ].sort((a, b) => isAhead(a.range.start, b.range.start));
    },
  };
}
