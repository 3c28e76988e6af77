// The functions that a project gives the SDK to answer requests with.
import type { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { METHODS } from '../../src/sdk/protocol.js';
import { stringOf } from '../../src/syntax/nodes.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import { appCalls, findSdk, isKnown, PEER, sdkCalls, type Tracer, type Value } from '../../src/trace/index.js';

export interface Handler {
  call: ts.CallExpression;
  values: Value[];
  /** Which parameter is the context. */
  contextIndex: number;
  v1: boolean;
}

const REGISTERING = ['tool', 'prompt', 'resource', 'registerTool', 'registerPrompt', 'registerResource'];

export function requestHandlersIn(trace: Tracer, source: Source): Handler[] {
  const traced = sdkCalls(trace, source, 'setRequestHandler', PEER);
  // Whatever takes one of v1's request schemas under this name is the SDK's method, or passes the handler on to it.
  const bySchema = source.methodCalls('setRequestHandler').flatMap((call) => {
    const [schema] = call.arguments;
    const isV1 =
      schema &&
      !traced.some((it) => it.call === call) &&
      findSdk(trace.shallow(schema), /^typeof \w+RequestSchema$/)?.v1;
    return isV1 && !isKnown(trace.values(call.expression)) ? { call, v1: true } : [];
  });
  return [...traced, ...bySchema].flatMap(({ call, v1 }) => {
    const handler = call.arguments.length > 1 ? call.arguments.at(-1) : undefined;
    return handler ? { call, values: trace.shallow(handler), contextIndex: 1, v1 } : [];
  });
}

export function handlersOf({ sources, trace }: Subproject): Handler[] {
  return sources.flatMap((source) => {
    const registered = REGISTERING.flatMap((method) => [
      ...sdkCalls(trace, source, method, 'McpServer'),
      ...appCalls(trace, source, method),
    ]).flatMap(({ call, v1 }) => {
      const registration = trace.registration(call);
      const values = registration?.arguments.at(-1)?.values;
      return values ? { call, values, contextIndex: registration?.contextIndex ?? 1, v1 } : [];
    });
    return [...registered, ...requestHandlersIn(trace, source)];
  });
}

/** The methods of the protocol that a schema may stand for. None unless it is surely one of the SDK's. */
export function methodsOfSchema(trace: Tracer, schema: ts.Node): string[] {
  const known = trace
    .values(schema)
    .filter((value) => value.kind !== 'declared' && !(value.kind === 'sdk' && !value.path.startsWith('typeof')));
  const methods = known.map((value) =>
    value.kind === 'sdk' ? METHODS[value.path.slice('typeof '.length)] : undefined,
  );
  return methods.every((method) => method !== undefined) ? methods : [];
}

/** The method that a call of `setRequestHandler` is for, in the form of v1 or of v2. */
export function methodOf(trace: Tracer, { arguments: [first] }: ts.CallExpression): string | undefined {
  const [method, another] = first ? methodsOfSchema(trace, first) : [];
  return another ? undefined : (method ?? stringOf(first));
}

/** Sorts what was found across a package by the file that holds it, for that file's turn. */
export function bySource<T>(items: Iterable<T>, nodeOf: (item: T) => ts.Node): Map<Source, T[]> {
  const groups = new Map<Source, T[]>();
  for (const item of items) {
    const source = sourceOf(nodeOf(item));
    const group = groups.get(source);
    if (group) group.push(item);
    else groups.set(source, [item]);
  }
  return groups;
}
