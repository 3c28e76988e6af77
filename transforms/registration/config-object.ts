// Gathers the arguments of `tool` and its siblings into the config object of v2, laid out like the call.
import { ts } from 'ts-morph';
import { type Edit, indented, join, type Part, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Argument, Role } from '../../src/trace/index.js';
import { schemaWrapper } from '../zod/wrap.js';

interface Property {
  key: string;
  argument: Argument;
  wrapper?: [string, string];
}

const KEYS: Partial<Record<Role, string>> = { description: 'description', annotations: 'annotations' };

function code({ node, index }: Argument, indent = ''): Part[] {
  return index === undefined ? [indented(node, indent)] : [node, `[${index}]`];
}

function propertyParts({ key, argument, wrapper }: Property, indent = ''): Part[] {
  if (!wrapper && argument.index === undefined && ts.isIdentifier(argument.node) && argument.node.text === key)
    return [argument.node];
  return [`${key}: `, wrapper?.[0] ?? '', ...code(argument, indent), wrapper?.[1] ?? ''];
}

/** Puts the config object in the place of the arguments that it gathers, with their comments where they were. */
function gather(file: FileContext, properties: Property[]): Edit {
  const { layout, source } = file;
  const nodes = properties.map(({ argument }) => argument.node);
  const span = { start: (nodes[0] as ts.Node).getStart(), end: (nodes.at(-1) as ts.Node).end };
  const gaps = nodes.slice(1).map((node, index) => ({ start: (nodes[index] as ts.Node).end, end: node.getStart() }));
  const indent = layout.indentAt(span);
  const inline = layout.braces(
    ...properties.flatMap((property, index) => [...propertyParts(property), ...gaps.slice(index, index + 1)]),
  );
  const width = inline.reduce(
    (sum, part) =>
      sum + (typeof part === 'string' ? part.length : part.end - ('kind' in part ? part.getStart() : part.start)),
    indent.length + 1,
  );
  const lineLength = layout.lineEnd(span.start) - layout.lineStart(span.start);
  const growth = width - indent.length - 1 - (span.end - span.start) + 'register'.length;
  const outgrowsLine =
    properties.length > 1 &&
    !layout.isMultiline(span) &&
    lineLength <= layout.width &&
    lineLength + growth > layout.width;
  const fits = layout.startsLine(span) ? !layout.isMultiline(span) && width <= layout.width : !outgrowsLine;
  if (fits) return replace(span, ...inline);

  const lineBreak = layout.eol + indent + layout.step;
  const body = properties.flatMap((property, index): Part[] => {
    const gap = gaps[index];
    const isBare = gap && /^\s*,\s*$/.test(source.text.slice(gap.start, gap.end));
    return [
      ...propertyParts(property, layout.step),
      !gap ? layout.trailingComma : isBare ? `,${lineBreak}` : indented(gap, layout.step),
    ];
  });
  return replace(span, `{${lineBreak}`, ...body, `${layout.eol}${indent}}`);
}

export function argumentEdit(
  file: FileContext,
  call: ts.CallExpression,
  name: string,
  list: Argument[],
  roles: Role[],
  wraps: boolean,
): Edit | undefined {
  const { layout } = file;
  const isPrompt = name === 'prompt';
  const properties = roles.flatMap((role, index): Property[] => {
    const argument = list[index + 1] as Argument;
    if (role === 'uri' || role === 'metadata') return [];
    const wrapper =
      role === 'shape' && wraps
        ? schemaWrapper(file, call, { values: argument.values, isPrompt, isShape: true })
        : undefined;
    return [{ key: KEYS[role] ?? (isPrompt ? 'argsSchema' : 'inputSchema'), argument, wrapper }];
  });
  if (roles.includes('metadata')) return undefined;
  const [before, handler] = [list.slice(0, roles.includes('uri') ? 2 : 1), list.at(-1) as Argument];
  if (list.some((argument) => argument.index !== undefined)) {
    const span = { start: (call.arguments[0] as ts.Node).getStart(), end: (call.arguments.at(-1) as ts.Node).end };
    const config = layout.braces(
      ...join(
        properties.map((property) => propertyParts(property)),
        ', ',
      ),
    );
    return replace(span, ...join([...before.map((argument) => code(argument)), config, code(handler)], ', '));
  }
  if (properties.length > 0) return gather(file, properties);
  const previous = (before.at(-1) as Argument).node;
  const hasComments = layout.commentsIn({ start: previous.end, end: handler.node.getStart() }).length > 0;
  const gap = layout.gapBefore(handler.node);
  const commentStaysBehind =
    hasComments && /^\s*,?[ \t]*\/\//.test(file.source.text.slice(previous.end, layout.lineEnd(previous.end)));
  return commentStaysBehind
    ? replace(handler.node, `{},${gap}`, handler.node)
    : replace(previous, previous, `,${gap}{}`);
}
