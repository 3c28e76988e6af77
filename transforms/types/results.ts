// What the handlers of a low-level server return, and the ways to retype it.

import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { type FunctionNode, hasModifier, isCast, isFunction, returnedBy } from '../../src/syntax/nodes.js';
import { CONTEXT, type Tracer, type Value } from '../../src/trace/index.js';
import { methodOf, requestHandlersIn } from '../handlers/handlers.js';

export interface Result {
  method: string;
  /** What the call gives as the handler. */
  argument: ts.Node;
  handler: FunctionNode;
  returned: ts.Expression;
  values: Value[];
}

export interface Results {
  list: Result[];
  /** The handlers that are written in the call, and so have its types. */
  inline: Set<ts.Node>;
}

/** One change to a type, made when the turn of its file comes. */
export type Retyping = (file: FileContext) => Edit;
export type Change = [ts.Node, Retyping];

export function handlerResults({ siblings, trace }: Subproject): Results {
  const handlers = siblings.flatMap((subproject) =>
    subproject.sources.flatMap((source) => (source.isTypeScript ? requestHandlersIn(trace, source) : [])),
  );
  const list = handlers.flatMap(({ call, values }) => {
    const method = methodOf(trace, call) ?? '';
    const written = trace.expand(values).flatMap((value) => (value.kind === 'node' ? value.node : []));
    // A mock function has the type of what it is given.
    const functions = written
      .flatMap((node): readonly ts.Node[] => (ts.isCallExpression(node) ? node.arguments : [node]))
      .filter(isFunction);
    return functions.flatMap((handler) =>
      returnedBy(handler).map((returned) => ({
        method,
        argument: call.arguments.at(-1) as ts.Node,
        handler,
        returned,
        values: handler.type ? trace.type(handler.type) : trace.shallow(returned),
      })),
    );
  });
  return { list, inline: new Set(handlers.flatMap(({ call }) => call.arguments.slice(-1))) };
}

/** What the compiler sees at a path, where `*` is any element. A written type has the last word over what flows into it. */
export function typedAt(trace: Tracer, start: Value[], path: string): Value[] {
  const settle = (values: Value[]): Value[] => {
    const isWritten =
      values.some(({ kind }) => kind === 'declared' || kind === 'sdk' || kind === 'collection') &&
      !values.some(({ kind }) => kind === 'node');
    return isWritten ? values.filter(({ kind }) => kind !== 'deferred') : trace.expand(values);
  };
  const keys = path ? path.split('.') : [];
  return keys.reduce(
    (values, key) => settle(key === '*' ? trace.anyElement(values) : trace.member(values, key)),
    settle(start),
  );
}

export function castTo(node: ts.Node, type: (file: FileContext) => string): Retyping {
  const isSimple = ts.isLeftHandSideExpression(node) || ts.isAwaitExpression(node);
  const prefix = ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ` : '';
  return (file) => wrap(node, isSimple ? prefix : '(', `${isSimple ? '' : ')'} as ${type(file)}`);
}

export function returnTypeOf(fn: FunctionNode, type: (file: FileContext) => string): Retyping {
  return (file) => {
    const annotation = hasModifier(fn, ts.SyntaxKind.AsyncKeyword) ? `: Promise<${type(file)}>` : `: ${type(file)}`;
    const close = file.source.text.lastIndexOf(
      ')',
      (ts.isArrowFunction(fn) ? fn.equalsGreaterThanToken : (fn.body as ts.Node)).getStart() - 1,
    );
    return close >= fn.parameters.end
      ? replace({ start: close, end: close + 1 }, `)${annotation}`)
      : wrap(fn.parameters[0] as ts.Node, '(', `)${annotation}`);
  };
}

/** For a result whose own type is looser than the protocol's. A handler that declares that type is cast as a whole. */
export function castOfResult({ handler, argument, returned }: Result, type: string): Change[] {
  if (isCast(returned) || isCast(argument)) return [];
  if (!handler.type) return [[returned, castTo(returned, (file) => file.imports.type(type))]];
  const signature = ({ imports }: FileContext): string => {
    const [request, result, context] = [
      type.replace('Result', 'Request'),
      type,
      imports.side === 'client' ? 'ClientContext' : CONTEXT,
    ].map((name) => imports.type(name));
    return `(request: ${request}, ctx: ${context}) => ${result} | Promise<${result}>`;
  };
  return [[argument, castTo(argument, signature)]];
}
