import { ts } from 'ts-morph';
import { ownerOfMethod, REGISTER_METHODS } from '../../src/analysis/servers.js';
import { type Edit, indented, join, type Part, replace } from '../../src/core/edits.js';
import type { FileContext } from '../../src/core/file-context.js';
import type { Report, Rule } from '../../src/core/rule.js';
import { type Access, accessOn, assignedTo, callOf, methodName } from '../../src/core/syntax.js';
import { formatting } from '../../src/core/unit.js';
import type { Argument, Role } from '../../src/sdk/registration.js';
import { schemaWrapper } from '../../src/zod/wrap.js';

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
function gather(file: FileContext, call: ts.CallExpression, properties: Property[]): Edit {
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
  const isWorthBreaking = properties.length > 1 || file.unit.fact(formatting).isAutomatic;
  const outgrowsLine =
    isWorthBreaking && !layout.isMultiline(span) && lineLength <= layout.width && lineLength + growth > layout.width;
  const fits = layout.startsLine(span) ? !layout.isMultiline(span) && width <= layout.width : !outgrowsLine;
  if (fits) return replace(span, ...inline);
  const [name, handler] = [call.arguments[0] as ts.Node, call.arguments.at(-1) as ts.Node];
  const list = { start: call.arguments.pos, end: call.end - 1 };
  const around = [
    { start: list.start, end: name.getStart() },
    { start: name.end, end: span.start },
    { start: span.end, end: handler.getStart() },
    { start: handler.end, end: list.end },
  ];
  const mayBreakAll =
    !layout.startsLine(span) &&
    file.unit.fact(formatting).isAutomatic &&
    [...around, ...gaps].every((gap) => layout.commentsIn(gap).length === 0);
  if (mayBreakAll) {
    // A formatter would put each argument on a line of its own.
    const argumentBreak = layout.eol + indent + layout.step;
    const rows = properties.flatMap((property, index) => [
      argumentBreak + layout.step,
      ...propertyParts(property),
      index < gaps.length ? ',' : layout.trailingComma,
    ]);
    const config = width + layout.step.length <= layout.width ? inline : ['{', ...rows, `${argumentBreak}}`];
    return replace(
      list,
      argumentBreak,
      name,
      `,${argumentBreak}`,
      ...config,
      `,${argumentBreak}`,
      indented(handler, layout.step),
      layout.trailingComma + layout.eol + indent,
    );
  }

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

function argumentEdit(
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
  if (properties.length > 0) return gather(file, call, properties);
  const previous = (before.at(-1) as Argument).node;
  const hasComments = layout.commentsIn({ start: previous.end, end: handler.node.getStart() }).length > 0;
  const gap = layout.startsLine(handler.node) ? layout.eol + layout.indentAt(handler.node) : ' ';
  const commentStaysBehind =
    hasComments && /^\s*,?[ \t]*\/\//.test(file.source.text.slice(previous.end, layout.lineEnd(previous.end)));
  return commentStaysBehind
    ? replace(handler.node, `{},${gap}`, handler.node)
    : replace(previous, previous, `,${gap}{}`);
}

function renamed({ layout }: FileContext, access: Access, method: string): Edit {
  return ts.isPropertyAccessExpression(access)
    ? replace(access.name, method)
    : replace(access.argumentExpression, layout.string(method));
}

/** `access` is absent where the call is of a bound method. */
function convert(file: FileContext, access: Access | undefined, name: string, call: ts.CallExpression): Report {
  const method = REGISTER_METHODS[name] as string;
  const at = access && ts.isPropertyAccessExpression(access) ? access.name : call.expression;
  const registration = file.trace.registration(call);
  const roles = registration?.roles;
  if (!registration || !roles) {
    const advice = `Write ${method}(name, ${name === 'resource' ? 'uri, config' : '{ description, … }'}, handler), which v1 has too, and run again.`;
    return { at, message: `What the arguments of .${name}() are cannot be told`, advice, blocks: true };
  }
  const edits = (wraps: boolean): Edit[] =>
    [
      access ? renamed(file, access, method) : [],
      argumentEdit(file, call, name, registration.arguments, roles, wraps) ?? [],
    ].flat();
  const standsAlone = access && !file.unit.isV1Before('1.13.0');
  return {
    at,
    message: `.${name}() is now .${method}()`,
    fix: edits(true),
    quickFix: standsAlone ? edits(false) : undefined,
  };
}

/** The calls of `server.tool.bind(server)`, if it is only ever called. */
function callsOfBound({ trace, source }: FileContext, access: Access): ts.CallExpression[] | undefined {
  const bind = callOf(accessOn(access) ?? access);
  if (!bind || methodName(bind) !== 'bind' || bind.arguments.length !== 1 || !ts.isVariableDeclaration(bind.parent))
    return undefined;
  const calls = trace
    .uses(bind)
    .filter((use) => use !== bind)
    .map(callOf);
  return calls.length > 0 && calls.every((call) => call?.getSourceFile() === source.tree)
    ? (calls as ts.CallExpression[])
    : undefined;
}

export const registerMethods: Rule = {
  id: 'register-methods',
  summary: 'Replace `.tool()`, `.prompt()` and `.resource()` with `registerTool()` and its siblings',
  details: `v1 picks an overload from the values that it is given, so each argument is traced to find out what it is. A call is
rewritten only where its receiver is traced to an \`McpServer\`. One whose receiver cannot be traced is reported.`,
  trigger: /\.(tool|prompt|resource)\s*(\?\.|!)?[(<]|\.tool\b|\[['"](tool|prompt|resource)['"]\]/,
  *check(file): Iterable<Report> {
    for (const [name, method] of Object.entries(REGISTER_METHODS)) {
      for (const access of file.source.accesses(name)) {
        const call = callOf(access);
        if (!call && ts.isPropertyAccessExpression(access) && file.isDropped(access.name)) continue;
        // `.prompt` and `.resource` are common as data, and searching for each would be slow.
        if (!call && name !== 'tool' && !file.isTest && !file.trace.shallow(access).some((it) => it.kind === 'sdk'))
          continue;
        const owner = ownerOfMethod(file, access);
        if (owner === 'other') continue;
        const bound = call ? undefined : callsOfBound(file, access);
        if (owner === 'untraced') {
          const advice = `If it is an McpServer, give it that type and run again, or write ${method}().`;
          yield {
            at: access,
            message: `The receiver of this .${name}() cannot be traced`,
            advice,
            notice: !file.unit.project.isInUse(file.source.path),
          };
        } else if (owner === 'mixed') {
          const advice = `Give the other class a ${method}() too, and call that here.`;
          yield {
            at: access,
            message: `This .${name}() is called on an McpServer and on something else`,
            advice,
            blocks: true,
          };
        } else if (call) yield convert(file, access, name, call);
        else if (bound) {
          yield { at: access, message: `.${name}() is now .${method}()`, fix: [renamed(file, access, method)] };
          for (const it of bound) yield convert(file, undefined, name, it);
        } else if (file.isTest || ts.isTypeOfExpression(access.parent))
          yield { at: access, message: `.${name}() is now .${method}()`, fix: [renamed(file, access, method)] };
        else {
          const message = `.${name} is ${assignedTo(access) ? 'replaced' : 'used as a value'}, and v2 has no such method`;
          yield {
            at: access,
            message,
            advice: `Use ${method}(name, config, handler) here and in the callers, which works on v1 too, and run again.`,
            blocks: true,
          };
        }
      }
    }
  },
};
