// Moves some items of an object literal, a pattern or a type into nested groups, each with its comments.
import type { ts } from 'ts-morph';
import { type Edit, join, type Part, replace, type Span, spanOf } from './edits.js';
import type { Comments, Layout } from './layout.js';

export interface Row {
  /** The item that the row comes from, if any. */
  node?: ts.Node;
  parts: Part[];
  group?: string;
}

export interface Grouping {
  /** What stands before and after the braces of a group. */
  around(group: string): [string, string];
  separator: ',' | ';';
  /** Whether each group goes to the end, in place of where its first row was. */
  isLast?: boolean;
}

type Line = Comments & { parts: Part[] };

function deeper(parts: Part[], indent: string): Part[] {
  return parts.map((part) => (typeof part === 'string' ? part : { ...spanOf(part), indent }));
}

export function regroup(
  layout: Layout,
  braces: ts.Node | Span,
  items: readonly ts.Node[],
  rows: Row[],
  { around, separator, isLast }: Grouping,
): Edit {
  const comments = layout.commentsAround(braces, items);
  const isMultiline =
    layout.isMultiline(braces) ||
    comments.some(({ above, behind }) => above.length + behind.length > 0) ||
    rows.length > items.length + 3;
  const isType = separator === ';';
  const print = (lines: Line[], indent: string): Part[] => {
    if (!isMultiline || lines.length === 0)
      return layout.braces(
        ...join(
          lines.map(({ parts }) => parts),
          `${separator} `,
        ),
      );
    const lineBreak = layout.eol + indent + layout.step;
    const body = lines.flatMap(({ above, parts, behind }, index) => {
      const isRest =
        typeof parts[0] !== 'string' &&
        'dotDotDotToken' in (parts[0] ?? {}) &&
        (parts[0] as ts.BindingElement).dotDotDotToken;
      const end = isType ? layout.semicolon : index < lines.length - 1 ? ',' : isRest ? '' : layout.trailingComma;
      return [
        ...above.map((comment) => lineBreak + comment),
        lineBreak,
        ...parts,
        end,
        ...behind.map((comment, at) => (at === 0 ? ' ' : lineBreak) + comment),
      ];
    });
    return ['{', ...body, `${layout.eol}${indent}}`];
  };
  const lineOf = ({ node, parts, group }: Row): Line => ({
    ...(comments[node ? items.indexOf(node) : -1] ?? { above: [], behind: [] }),
    parts: group && isMultiline ? deeper(parts, layout.step) : parts,
  });
  const indent = layout.indentAt(braces);
  const groupLine = (group: string): Line => {
    const [before, after] = around(group);
    const inner = rows.filter((row) => row.group === group && row.parts.length > 0).map(lineOf);
    return { above: [], behind: [], parts: [before, ...print(inner, indent + layout.step), after] };
  };
  const leaders = rows.filter((row) => !row.group || rows.find((other) => other.group === row.group) === row);
  const ordered = isLast ? [...leaders.filter((row) => !row.group), ...leaders.filter((row) => row.group)] : leaders;
  return replace(
    braces,
    ...print(
      ordered.map((row) => (row.group ? groupLine(row.group) : lineOf(row))),
      indent,
    ),
  );
}
