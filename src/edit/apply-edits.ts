import type { TextEdit } from '../plan/plan.js';
import type { Edit, Quote, Span } from './edits.js';

/** Two edits want the same text. That is our fault, and must never pass in silence. */
export class EditConflict extends Error {
  constructor(readonly offset: number) {
    super('Two fixes overlap');
  }
}

export interface Applied {
  readonly text: string;
  edits: TextEdit[];
  /** Where an offset of the original text ends up. */
  moved(offset: number): number;
}

interface Shift {
  indent: string;
  dedent: string;
}

const isInsertion = (edit: Edit): boolean => edit.start === edit.end;

function firstAtOrAfter(spans: Span[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle] as Span).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Applies nested edits. Lines that start inside a `verbatim` span are never indented. */
export function applyEdits(original: string, unsorted: Edit[], verbatim: Span[] = []): Applied {
  const edits = unsorted.toSorted(
    (a, b) =>
      a.start - b.start || Number(isInsertion(b)) - Number(isInsertion(a)) || b.end - a.end || b.layer - a.layer,
  );
  const used = new Set<Edit>();
  const open = new Set<Edit>();
  const copies: (Span & { to: number })[] = [];
  const flat: TextEdit[] = [];
  const output: string[] = [];
  let length = 0;

  const write = (text: string): void => {
    output.push(text);
    length += text.length;
  };
  const shifted = (text: string, { indent, dedent }: Shift, from?: number): string => {
    if (!indent && !dedent) return text;
    return text.replace(/\n([ \t]*)(?![ \t\r\n])/g, (whole, space: string, at: number) => {
      const literal = from === undefined ? undefined : verbatim[firstAtOrAfter(verbatim, from + at + 1) - 1];
      if (literal && from !== undefined && from + at < literal.end) return whole;
      const kept = space + indent;
      return `\n${kept.startsWith(dedent) ? kept.slice(dedent.length) : kept}`;
    });
  };
  const copy = (start: number, end: number, shift: Shift): void => {
    if (start === end) return;
    let from = start;
    // Line by line when indenting, so that each offset can be followed.
    const text = original.slice(start, end);
    for (const piece of shift.indent || shift.dedent ? text.split(/(?=\n[ \t]*[^\s])/) : [text]) {
      const written = shifted(piece, shift, from);
      copies.push({ start: from, end: from + piece.length, to: length + written.length - piece.length });
      write(written);
      from += piece.length;
    }
  };
  const render = (quote: Quote, outer: Shift, isWholeFile: boolean): void => {
    const shift = { indent: outer.indent + (quote.indent ?? ''), dedent: outer.dedent + (quote.dedent ?? '') };
    let cursor = quote.start;
    for (let index = firstAtOrAfter(edits, quote.start); index < edits.length; index++) {
      const edit = edits[index] as Edit;
      if (edit.start > quote.end) break;
      if (edit.start < cursor || edit.end > quote.end || open.has(edit)) continue;
      if (!isWholeFile && isInsertion(edit) && (edit.start === quote.start || edit.start === quote.end)) continue;
      // Text that moves is removed in one place and quoted in another.
      if (!isWholeFile && edit.parts.length === 0 && edit.start === quote.start && edit.end === quote.end) continue;
      copy(cursor, edit.start, shift);
      const firstPiece = output.length;
      used.add(edit);
      open.add(edit);
      for (const part of edit.parts) {
        if (typeof part === 'string') write(shifted(part, shift));
        else render(part, shift, false);
      }
      open.delete(edit);
      if (isWholeFile) flat.push({ start: edit.start, end: edit.end, text: output.slice(firstPiece).join('') });
      cursor = edit.end;
    }
    copy(cursor, quote.end, shift);
  };

  render({ start: 0, end: original.length }, { indent: '', dedent: '' }, true);
  const lost = edits.find((edit) => !used.has(edit));
  if (lost) throw new EditConflict(lost.start);

  let text: string | undefined;
  copies.sort((a, b) => a.start - b.start);
  return {
    get text() {
      text ??= output.join('');
      return text;
    },
    edits: flat,
    moved(offset) {
      const before = copies[firstAtOrAfter(copies, offset + 1) - 1];
      return before ? before.to + Math.min(offset, before.end) - before.start : 0;
    },
  };
}
