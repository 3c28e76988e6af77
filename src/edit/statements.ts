// Turns what is to happen to the statements of one block into edits that keep its comments and blank lines in order.
import { ts } from 'ts-morph';
import { sourceOf } from '../syntax/source.js';
import { itemsOf } from '../syntax/statements.js';
import { type Edit, type Part, type Quote, replace, type Span, spanOf } from './edits.js';
import type { Layout } from './layout.js';

/** Code for a line that starts at `indent`. */
export type Code = (indent: string) => Part[];

export interface Addition {
  code: Code;
  /** Whether it has blank lines around it. */
  standsApart?: boolean;
  /** Whether it follows the addition before it with no blank line. */
  continues?: boolean;
}

export type Action =
  /** `move` takes its comments along to where it is quoted. */
  | { kind: 'drop' | 'move' }
  | ({ kind: 'swap' } & Addition)
  /** Some of the statements inside it take its place. */
  | { kind: 'unwrap'; kept: readonly ts.Node[] };

export interface Changes {
  actions: Map<ts.Node, Action>;
  before: Map<ts.Node, Addition[]>;
  after: Map<ts.Node, Addition[]>;
}

const BLANK_LINE = /\n[ \t]*\r?\n/;

/** A statement with the comments that touch it, above and behind. */
export function chunkOf(item: ts.Node, layout: Layout): Span {
  const { text } = sourceOf(item);
  let start = item.getStart();
  for (const comment of (ts.getLeadingCommentRanges(text, item.pos) ?? []).toReversed()) {
    if (BLANK_LINE.test(text.slice(comment.end, start)) || !layout.startsLine({ start: comment.pos, end: start }))
      break;
    start = comment.pos;
  }
  return { start, end: ts.getTrailingCommentRanges(text, item.end)?.at(-1)?.end ?? item.end };
}

/** Quotes a place for a line that starts at `indent`. */
export function quoteAt(place: ts.Node | Span, indent: string, layout: Layout): Quote {
  const dedent = layout.indentAt(place);
  return dedent === indent ? spanOf(place) : { ...spanOf(place), indent, dedent };
}

export function followsBlankLine(item: ts.Node, layout: Layout): boolean {
  const { text } = sourceOf(item);
  return BLANK_LINE.test(/\s*$/.exec(text.slice(item.pos, chunkOf(item, layout).start))?.[0] ?? '');
}

/** The lines that take the place of a run of statements. */
class Lines {
  readonly parts: Part[] = [];
  /** Whether a blank line comes before the first line, and before the next one. */
  opensApart = false;
  wantsBlank = false;
  private endsInComment = false;

  constructor(
    private readonly changes: Changes,
    private readonly layout: Layout,
    private readonly indent: string,
    private readonly isOneLine: boolean,
  ) {}

  gap(isBlank: boolean): string {
    return this.isOneLine ? ' ' : this.layout.eol.repeat(isBlank ? 2 : 1) + this.indent;
  }

  private add(parts: Part[], standsApart = false): void {
    const isBlank = this.wantsBlank || (standsApart && !this.endsInComment);
    this.endsInComment = false;
    if (this.parts.length === 0) this.opensApart = isBlank;
    else this.parts.push(this.gap(isBlank));
    this.parts.push(...parts);
    this.wantsBlank = standsApart;
  }

  private keep(span: Span, text: string): void {
    const comments = text.slice(span.start, span.end);
    const start = span.start + comments.length - comments.trimStart().length;
    if (comments.trim() === '') return;
    this.add([quoteAt({ start, end: start + comments.trim().length }, this.indent, this.layout)]);
    this.endsInComment = true;
  }

  take(item: ts.Node, isFirst: boolean): void {
    const { changes, layout, indent } = this;
    const { text } = sourceOf(item);
    const chunk = chunkOf(item, layout);
    const action = changes.actions.get(item);
    if (!isFirst) {
      // Comments that stand apart, such as the heading of a section, stay where they are.
      const start = ts.getTrailingCommentRanges(text, item.pos)?.at(-1)?.end ?? item.pos;
      this.wantsBlank ||= BLANK_LINE.test(/^\s*/.exec(text.slice(start, chunk.start))?.[0] ?? '');
      this.keep({ start, end: chunk.start }, text);
      this.wantsBlank ||= followsBlankLine(item, layout);
    }
    for (const { code, standsApart, continues } of changes.before.get(item) ?? []) {
      if (continues) this.wantsBlank = false;
      this.add(code(indent), standsApart && !continues);
      this.wantsBlank = standsApart === true;
    }
    if (!action) this.add([quoteAt(chunk, indent, layout)]);
    else if (action.kind !== 'move') {
      this.wantsBlank ||= action.kind === 'swap' && action.standsApart === true;
      this.keep({ start: chunk.start, end: item.getStart() }, text);
      this.keep({ start: item.end, end: chunk.end }, text);
      if (action.kind === 'swap') {
        this.add(action.code(indent));
        this.wantsBlank = action.standsApart === true;
      } else if (action.kind === 'unwrap') for (const inner of action.kept) this.take(inner, !ts.isBlock(inner.parent));
    }
    for (const { code, standsApart } of changes.after.get(item) ?? []) this.add(code(indent), standsApart);
  }
}

function editRun(run: ts.Node[], all: readonly ts.Node[], changes: Changes, layout: Layout): Edit {
  const [first, last] = [run[0], run.at(-1)] as [ts.Node, ts.Node];
  const [previous, next] = [all[all.indexOf(first) - 1], all[all.indexOf(last) + 1]];
  const { text } = sourceOf(first);
  const isOneLine = !ts.isSourceFile(first.parent) && !layout.isMultiline(first.parent);
  const lines = new Lines(changes, layout, layout.indentAt(first), isOneLine);
  lines.wantsBlank = followsBlankLine(first, layout);
  for (const item of run) lines.take(item, item === first);

  const own = { start: chunkOf(first, layout).start, end: chunkOf(last, layout).end };
  const lead = /\s*$/.exec(text.slice(first.pos, own.start))?.[0] ?? '';
  const tail = next ? (/^\s*/.exec(text.slice(own.end, next.getStart()))?.[0] ?? '') : '';
  const gapAfter = next ? lines.gap(lines.wantsBlank || BLANK_LINE.test(tail)) : '';
  const end = own.end + tail.length;
  // The line break after an import belongs to the import writer.
  const ownsLead = previous
    ? !/^import\b|\b(require|import)\(/.test(previous.getText())
    : !next && lines.parts.length === 0;
  if (lines.parts.length === 0)
    return replace({ start: own.start - (ownsLead ? lead.length : 0), end }, ownsLead ? gapAfter : '');
  if (!ownsLead) return replace({ start: own.start, end }, ...lines.parts, gapAfter);
  return replace({ start: own.start - lead.length, end }, lines.gap(lines.opensApart), ...lines.parts, gapAfter);
}

/** The edits for the statements of a block, the members of a class, or the one statement under an `if` or a loop. */
export function editsIn(parent: ts.Node, changes: Changes, layout: Layout): Edit[] {
  const isChanged = (item: ts.Node): boolean =>
    changes.actions.has(item) || changes.before.has(item) || changes.after.has(item);
  const items = itemsOf(parent);
  if (!items) {
    const children: ts.Node[] = [];
    ts.forEachChild(parent, (child) => void children.push(child));
    return children.filter(isChanged).map((child) => {
      const indent = layout.indentAt(parent);
      const lines = new Lines(changes, layout, indent + layout.step, false);
      lines.take(child, true);
      if (lines.parts.length > 0)
        return replace(child, `{${lines.gap(false)}`, ...lines.parts, `${layout.eol}${indent}}`);
      const isElse = ts.isIfStatement(parent) && parent.elseStatement === child;
      return isElse ? replace({ start: parent.thenStatement.end, end: child.end }) : replace(child, '{}');
    });
  }
  const runs: ts.Node[][] = [];
  for (const [index, item] of items.entries()) {
    if (!isChanged(item)) continue;
    if (index > 0 && isChanged(items[index - 1] as ts.Node)) runs.at(-1)?.push(item);
    else runs.push([item]);
  }
  return runs.map((run) => editRun(run, items, changes, layout));
}
