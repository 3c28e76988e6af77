import { diffArrays } from 'diff/lib/diff/array.js';
import type { FileChange } from '../plan/plan.js';

const CONTEXT = 3;
/** Past this many differing lines in one edit, finding the lines in common costs more than it helps. */
const MAX_EDIT_LENGTH = 500;

/** The lines that take the place of `removed`, which starts at index `line`. */
interface Replacement {
  line: number;
  removed: string[];
  added: string[];
}

function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Leaves out the lines that both sides have. */
function* narrow({ line, removed, added }: Replacement): Generator<Replacement> {
  const kept = new Set(removed);
  const parts = added.some((text) => kept.has(text)) && diffArrays(removed, added, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return yield { line, removed, added };
  for (const part of parts) {
    if (part.added) yield { line, removed: [], added: part.value };
    else if (part.removed) yield { line, removed: part.value, added: [] };
    if (!part.added) line += part.count;
  }
}

/** Compares only the lines that the edits touch, so the cost follows the size of the change. */
function* replacements({ before = '', after, edits }: FileChange, lines: string[]): Generator<Replacement> {
  if (edits.length === 0 || before === '') return yield* narrow({ line: 0, removed: lines, added: splitLines(after) });
  const endOfLine = (offset: number): number => before.indexOf('\n', offset) + 1 || before.length;
  let [line, lineStart, shift] = [0, 0, 0];
  for (let index = 0, edit = edits[0]; edit; ) {
    while (line < lines.length - 1 && endOfLine(lineStart) <= edit.start) lineStart += lines[line++]?.length ?? 0;
    const afterStart = lineStart + shift;
    let end = -1;
    do {
      if (edit.end >= end) end = endOfLine(edit.end);
      shift += edit.text.length - (edit.end - edit.start);
      edit = edits[++index];
    } while (edit && edit.start <= end);
    const [removed, added] = [before.slice(lineStart, end), after.slice(afterStart, end + shift)];
    yield* narrow({ line, removed: splitLines(removed), added: splitLines(added) });
  }
}

function marked(mark: string, lines: string[]): string {
  return lines.map((line) => mark + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`)).join('');
}

/** The `@@` sections of a unified diff. */
export function hunksOf(change: FileChange): string {
  const lines = splitLines(change.before ?? '');
  const endOf = ({ line, removed }: Replacement): number => line + removed.length;
  const groups: Replacement[][] = [];
  for (const replacement of replacements(change, lines)) {
    const previous = groups.at(-1)?.at(-1);
    if (previous && replacement.line === endOf(previous)) {
      for (const line of replacement.removed) previous.removed.push(line);
      for (const line of replacement.added) previous.added.push(line);
    } else if (previous && replacement.line - endOf(previous) <= 2 * CONTEXT) groups.at(-1)?.push(replacement);
    else groups.push([replacement]);
  }
  const span = (start: number, length: number): string => `${length === 0 ? start : start + 1},${length}`;
  let shift = 0;
  const hunks = groups.map((group) => {
    const start = Math.max(0, (group[0]?.line ?? 0) - CONTEXT);
    let [body, cursor, growth] = ['', start, 0];
    for (const replacement of group) {
      body += marked(' ', lines.slice(cursor, replacement.line));
      body += marked('-', replacement.removed) + marked('+', replacement.added);
      cursor = endOf(replacement);
      growth += replacement.added.length - replacement.removed.length;
    }
    const tail = lines.slice(cursor, cursor + CONTEXT);
    const length = cursor + tail.length - start;
    const header = `@@ -${span(start, length)} +${span(start + shift, length + growth)} @@\n`;
    shift += growth;
    return header + body + marked(' ', tail);
  });
  return hunks.join('');
}
