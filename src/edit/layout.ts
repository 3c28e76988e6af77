import { ts } from 'ts-morph';
import type { Source } from '../syntax/source.js';
import { type Edit, type Part, remove, replace, type Span, spanOf } from './edits.js';

const COMMENT = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;

export interface Comments {
  above: string[];
  behind: string[];
}

/** How a file is written, so that new code looks like the code around it. */
export class Layout {
  readonly eol: string;
  /** One level of indentation. */
  readonly step: string;
  readonly semicolon: string;
  private readonly quoteMark: string;
  private readonly padding: string;
  private readonly text: string;
  private knownComma?: string;

  constructor(
    { text, tree }: Source,
    /** Where new lists are broken into lines. A project's formatter has the last word. */
    readonly width = 120,
  ) {
    this.text = text;
    this.eol = /\r?\n/.exec(text)?.[0] ?? '\n';
    this.step = /^\S.*[{([]\r?\n(\t| +)[^\s*]/m.exec(text)?.[1] ?? '  ';
    const simple = tree.statements.find(
      (it) => ts.isImportDeclaration(it) || ts.isVariableStatement(it) || ts.isExpressionStatement(it),
    );
    this.semicolon = (simple ? text[simple.end - 1] === ';' : /;\r?$/m.test(text)) ? ';' : '';
    this.quoteMark = (/(?:from |require\(|import\()(['"])/.exec(text) ?? /[(=:,] ?(['"])/.exec(text))?.[1] ?? "'";
    this.padding = /(?:import|const) \{\w/.test(text) && !/(?:import|const) \{ /.test(text) ? '' : ' ';
  }

  /** A string literal. Whatever `value` holds stays text. */
  string(value: string): string {
    const json = JSON.stringify(value);
    if (this.quoteMark === '"') return json;
    return `'${json.slice(1, -1).replace(/\\.|'/g, (it) => (it === "'" ? "\\'" : it === '\\"' ? '"' : it))}'`;
  }

  /** Braces around `inner`, on one line. */
  braces(...inner: Part[]): Part[] {
    return inner.length === 0 ? ['{}'] : [`{${this.padding}`, ...inner, `${this.padding}}`];
  }

  /** Lays out code of ours, which is written with two spaces, single quotes, semicolons and LF. */
  code(text: string, indent = ''): string {
    return text
      .replace(/^(?: {2})+/gm, (spaces) => this.step.repeat(spaces.length / 2))
      .replace(/'([^'"\n]*)'/g, `${this.quoteMark}$1${this.quoteMark}`)
      .replace(/;$/gm, this.semicolon)
      .replace(/\n(?=(.?))/g, (_, next: string) => this.eol + (next ? indent : ''));
  }

  lineStart(offset: number): number {
    const start = offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
    return start === 0 && this.text.startsWith('\uFEFF') ? 1 : start;
  }

  /** The end of the line, before its line break. */
  lineEnd(offset: number): number {
    const next = this.text.indexOf('\n', offset);
    if (next < 0) return this.text.length;
    return this.text[next - 1] === '\r' ? next - 1 : next;
  }

  /** The indentation of the line on which `place` starts. */
  indentAt(place: ts.Node | Span): string {
    const { start } = spanOf(place);
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(start), start))?.[0] ?? '';
  }

  startsLine(place: ts.Node | Span): boolean {
    const { start } = spanOf(place);
    return this.text.slice(this.lineStart(start), start).trim() === '';
  }

  /** What parts an item of a list from the one before it, for a new item beside it. */
  gapBefore(item: ts.Node | undefined): string {
    return item && this.startsLine(item) ? this.eol + this.indentAt(item) : ' ';
  }

  isMultiline(place: ts.Node | Span): boolean {
    const { start, end } = spanOf(place);
    return this.lineEnd(start) < end;
  }

  /** The comments in a stretch that holds nothing else but punctuation and names. */
  commentsIn({ start, end }: Span): string[] {
    return this.text.slice(start, end).match(COMMENT) ?? [];
  }

  /** The comments that belong to each item between a pair of braces. */
  commentsAround(braces: ts.Node | Span, items: readonly ts.Node[]): Comments[] {
    const outer = spanOf(braces);
    const result = items.map((): Comments => ({ above: [], behind: [] }));
    for (let index = 0; index <= items.length; index++) {
      const [start, end] = [items[index - 1]?.end ?? outer.start, items[index]?.getStart() ?? outer.end];
      const comments = this.commentsIn({ start, end });
      if (comments.length === 0) continue;
      const lineEnd = this.lineEnd(start);
      const onSameLine =
        lineEnd < end ? comments.filter((comment) => this.text.indexOf(comment, start) < lineEnd).length : 0;
      const behind = index === 0 ? 0 : index === items.length ? comments.length : onSameLine;
      result[index - 1]?.behind.push(...comments.slice(0, behind));
      result[index]?.above.push(...comments.slice(behind));
    }
    return result;
  }

  /** The comma that this file puts after the last item of a list that spans lines. */
  get trailingComma(): string {
    this.knownComma ??=
      /[^,\s{[;}]\r?\n\s*\}\)?,\r?\n/.test(this.text) && !/,\r?\n\s*[}\])]/.test(this.text) ? '' : ',';
    return this.knownComma;
  }

  /** The comments of `span`, each followed by what it needs so that it swallows no code. */
  keptComments(span: Span): string {
    const lineBreak = this.eol + this.indentAt(span);
    return this.commentsIn(span)
      .map((comment) => comment + (comment.startsWith('//') ? lineBreak : ' '))
      .join('');
  }

  /** Removes a statement or member, and its lines if nothing else is on them. */
  removeLines(place: ts.Node | Span): Edit {
    const { start, end } = spanOf(place);
    const after = /^[ \t]*(\r?\n)?/.exec(this.text.slice(end, this.lineEnd(end) + 2)) as RegExpExecArray;
    const isAlone = this.startsLine(place) && after[1] !== undefined;
    if (isAlone) return remove({ start: this.lineStart(start), end: end + after[0].length });
    return remove({ start, end: after[1] ? end : end + after[0].length });
  }

  /** Removes an item of a list with its comma, and keeps the comments around it. */
  removeItem(item: ts.Node, list: readonly ts.Node[]): Edit {
    const index = list.indexOf(item);
    const [previous, next] = [list[index - 1], list[index + 1]];
    const start = item.getStart();
    if (next)
      return replace({ start, end: next.getStart() }, this.keptComments({ start: item.end, end: next.getStart() }));
    const comma = /^\s*,/.exec(this.text.slice(item.end, item.end + 80))?.[0] ?? '';
    if (!previous || this.commentsIn({ start: previous.end, end: start }).length > 0) {
      return this.removeLines({ start, end: item.end + comma.length });
    }
    return remove({ start: previous.end, end: item.end });
  }

  /** Removes several items, so that no two of them claim the comma between them. */
  removeItems(items: ts.Node[], list: readonly ts.Node[]): Edit[] {
    const kept = list.findLast((item) => !items.includes(item));
    const tail = list.slice(kept ? list.indexOf(kept) + 1 : 0);
    const inner = items.filter((item) => !tail.includes(item)).map((item) => this.removeItem(item, list));
    const [first, last] = [tail[0], tail.at(-1)];
    if (!first || !last) return inner;
    const comma = kept ? 0 : (/^\s*,/.exec(this.text.slice(last.end, last.end + 80))?.[0].length ?? 0);
    const span = { start: kept?.end ?? first.getStart(), end: last.end + comma };
    return [...inner, kept ? remove(span) : this.removeLines(span)];
  }

  /** Adds properties at the end of an object literal. */
  appendProperties(literal: ts.ObjectLiteralExpression, properties: Part[]): Edit {
    const last = literal.properties.at(-1);
    if (!last) {
      const kept = this.keptComments({ start: literal.getStart(), end: literal.end });
      return replace(literal, ...this.braces(kept, ...properties));
    }
    const gap = this.gapBefore(last);
    return { ...replace(last, last, `,${gap}`, ...properties), layer: 2 };
  }
}
