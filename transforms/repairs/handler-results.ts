// What a handler of a low-level server or a client returns, and the casts that are left when nothing neater fits.
import { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Change } from '../../src/rule/rule.js';
import { METHODS } from '../../src/sdk/protocol.js';
import { type FunctionNode, isFunction, methodName, returnedBy, stringOf, unwrap } from '../../src/syntax/nodes.js';
import { CONTEXT, type Tracer, type Value } from '../../src/trace/index.js';
import type { CompileError } from '../../src/typecheck/compile-errors.js';
import { castTo, DOES_NOT_FIT, isAsync, returnTypeOf } from './casts.js';
import { callAt } from './places.js';

export interface Result {
  handler: FunctionNode;
  returned: ts.Expression;
  values: Value[];
}

export interface FailingHandler {
  call: ts.CallExpression;
  method: string;
  /** What the call gives as the handler. */
  argument: ts.Node;
  requestType: string;
  resultType: string;
  results: Result[];
}

const WITH_EMPTY_RESULT = ['ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe'];
const ASKED_OF_CLIENTS = ['sampling/createMessage', 'elicitation/create', 'roots/list'];

export function failingHandler(
  node: ts.Node,
  { code }: CompileError,
  { trace }: FileContext,
): FailingHandler | undefined {
  const call = DOES_NOT_FIT.includes(code) ? callAt(node, (it) => methodName(it) === 'setRequestHandler') : undefined;
  const [method = '', argument] = [stringOf(call?.arguments[0]), call?.arguments[1]];
  const requestType = Object.keys(METHODS)
    .find((schema) => METHODS[schema] === method)
    ?.replace(/Schema$/, '');
  if (!call || !argument || !requestType) return undefined;
  const written = trace.values(argument).flatMap((value) => (value.kind === 'node' ? value.node : []));
  // A mock function has the type of what it is given.
  const functions = written
    .flatMap((it): readonly ts.Node[] => (ts.isCallExpression(it) ? it.arguments : [it]))
    .filter(isFunction);
  const results = functions.flatMap((handler) =>
    returnedBy(handler).map((returned) => ({
      handler,
      returned,
      values: handler.type ? trace.type(handler.type) : trace.shallow(returned),
    })),
  );
  const resultType = WITH_EMPTY_RESULT.includes(method) ? 'EmptyResult' : requestType.replace(/Request$/, 'Result');
  return { call, method, argument, requestType, resultType, results };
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

/** A return type gives literals their types. After that comes one cast, and only then one for each result. */
export function waysAtBoundary({ method, argument, requestType, resultType, results }: FailingHandler): Change[][] {
  const type = ({ imports }: FileContext): string => imports.type(resultType);
  const handlers = results.map(({ handler }) => handler);
  // A cast is allowed only between signatures that are alike.
  const signature = (file: FileContext): string => {
    const context = ASKED_OF_CLIENTS.includes(method) ? 'ClientContext' : CONTEXT;
    const count = handlers.length > 0 ? Math.max(...handlers.map((it) => it.parameters.length)) : 2;
    const parameters = [
      ['request', requestType],
      ['ctx', context],
    ]
      .slice(0, count)
      .map(([name, of = '']) => `${name}: ${file.imports.type(of)}`);
    return `(${parameters.join(', ')}) => ${handlers.length > 0 && handlers.every(isAsync) ? '' : `${type(file)} | `}Promise<${type(file)}>`;
  };
  const whole = [castTo(argument, signature)];
  if (!isFunction(argument)) return [whole, [castTo(argument, (file) => `CallableFunction as ${signature(file)}`)]];
  if (argument.type) return [whole];
  const returned = returnedBy(argument);
  const eitherType = (file: FileContext): string => `${type(file)} | Promise<${type(file)}>`;
  const isPlain = (it: ts.Node): boolean => ts.isObjectLiteralExpression(unwrap(it)) || ts.isAwaitExpression(it);
  const each = (through: string): Change[] =>
    returned.map((it) => castTo(it, (file) => through + (isPlain(it) ? type : eitherType)(file)));
  const typed =
    isAsync(argument) && returned.some((it) => !ts.isIdentifier(it)) ? [[returnTypeOf(argument, type)]] : [];
  return [...typed, ...(returned.length === 1 ? [each('')] : []), whole, each('object as ')];
}
