import type { ts } from 'ts-morph';

export interface Span {
  start: number;
  end: number;
}

/** A stretch of the original text, with the edits inside it applied. */
export interface Quote extends Span {
  /** Added at the start of each line but the first. */
  indent?: string;
  /** Taken from the start of each line but the first. */
  dedent?: string;
}

export type Part = string | ts.Node | Quote;

/** Since an edit can quote what it replaces, rules can work inside one another's nodes. */
export interface Edit extends Span {
  parts: (string | Quote)[];
  /** Of two edits with the same span, the one with the higher layer is the outer one. */
  layer: number;
}

export function spanOf(place: ts.Node | Span): Span {
  return 'kind' in place ? { start: place.getStart(), end: place.end } : place;
}

export function replace(place: ts.Node | Span, ...parts: Part[]): Edit {
  const { start, end } = spanOf(place);
  const resolved = parts.map((part) => (typeof part === 'string' ? part : spanOf(part)));
  const quotesAll = resolved.some((part) => typeof part !== 'string' && part.start === start && part.end === end);
  return { start, end, parts: resolved, layer: quotesAll ? 1 : 0 };
}

export function insert(offset: number, ...parts: Part[]): Edit {
  return replace({ start: offset, end: offset }, ...parts);
}

export function remove(place: ts.Node | Span): Edit {
  return replace(place);
}

export function wrap(node: ts.Node | Span, before: string, after: string): Edit {
  return replace(node, before, node, after);
}

export function indented(place: ts.Node | Span, indent: string): Quote {
  return { ...spanOf(place), indent };
}

export function join(items: Part[][], separator: string): Part[] {
  return items.flatMap((item, index) => (index === 0 ? item : [separator, ...item]));
}

/** Tells whether the edits leave out a place of the original text. */
export function dropTest(edits: Edit[]): (place: ts.Node | Span) => boolean {
  const covers = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
  // A wrap keeps whatever the edits inside it make of its node, which may be something else.
  const quotes = edits.flatMap((edit) =>
    edit.parts.filter((part): part is Quote => typeof part !== 'string' && !covers(part, edit)),
  );
  const replacing = edits.filter((edit) => edit.layer === 0 && edit.end > edit.start);
  return (place) => {
    const span = spanOf(place);
    // The quote that keeps a place may belong to another edit, which moves it elsewhere.
    return replacing.some(
      (edit) => covers(edit, span) && !quotes.some((quote) => covers(quote, span) && covers(edit, quote)),
    );
  };
}
