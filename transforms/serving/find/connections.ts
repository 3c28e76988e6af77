// Where the project connects a server to a transport, and how often that happens.

import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import {
  accessOn,
  callOf,
  contains,
  enclosingFunction,
  type FunctionNode,
  functionReturning,
  isFunction,
  isInvocation,
  isUndefined,
  methodName,
  propertyOf,
  propertyValue,
  receiverOf,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { declarationsOf } from '../../../src/syntax/scope.js';
import { isTestPath, sourceOf } from '../../../src/syntax/source.js';
import { calleeName, functionsAround, rootOf } from '../../../src/syntax/statements.js';
import { findSdk, nodesOf, type Tracer } from '../../../src/trace/index.js';
import { closure } from '../../../src/workspace/import-graph.js';
import { callsOf, valuesOf, variableOf } from './variables.js';

export type TransportKind = 'stdio' | 'node' | 'web' | 'sse' | 'custom';

export interface Connection {
  /** `server.connect(transport)` */
  call: ts.CallExpression;
  server: ts.Expression;
  /** `new …Transport(…)` */
  creation: ts.NewExpression;
  kind: TransportKind;
}

export const HTTP_TRANSPORT = /(StreamableHTTP|SSE)ServerTransport/;
export const REPLACEABLE_TRANSPORT = /(StreamableHTTP|Stdio)ServerTransport/;
/** A `connect` that is not at the top level of its file, and is given no plain stdio transport. */
export const CUSTOM_CONNECT =
  /^(?=[\s\S]*\bnew (?!StdioServerTransport\(\)|\w*ClientTransport)\w*(Transport|Socket|Channel)\w*\(|[\s\S]*\bimplements Transport\b)[\s\S]*\.connect\(/;
const RUNS_ONCE = /^(then|catch|finally|once|listen|action|command|Promise)$/;
const KINDS: Record<string, TransportKind> = {
  StdioServerTransport: 'stdio',
  NodeStreamableHTTPServerTransport: 'node',
  WebStandardStreamableHTTPServerTransport: 'web',
  SSEServerTransport: 'sse',
};

export function isInTest(node: ts.Node): boolean {
  return isTestPath(sourceOf(node).path);
}

export function isServer(trace: Tracer, node: ts.Node): boolean {
  return trace.member(trace.values(node), 'connect').some((it) => it.kind === 'sdk' && /^(Mcp)?Server\./.test(it.path));
}

/** A function that may run many times: it is handed out, takes something, and is no step of a start-up. */
function isRunForEach(trace: Tracer, fn: FunctionNode, seen = new Set<ts.Node>()): boolean {
  if (seen.has(fn)) return false;
  seen.add(fn);
  const uses = trace.uses(fn).filter((use) => !isInTest(use));
  const isHandedOut = (use: ts.Node): boolean => {
    const call = ts.isObjectLiteralElement(use.parent) ? use.parent.parent.parent : use.parent;
    if (!isInvocation(call)) return functionReturning(use) !== undefined;
    return (
      !callOf(use) &&
      !RUNS_ONCE.test(calleeName(call)) &&
      nodesOf(trace.values(call.expression), isFunction).length === 0
    );
  };
  const isCalledForEach = (call: ts.Node): boolean =>
    functionsAround(call)
      .slice(0, 1)
      .some((it) => isRunForEach(trace, it, seen));
  return (
    (fn.parameters.length > 0 && uses.some(isHandedOut)) ||
    callsOf(trace, fn).some((it) => !isInTest(it) && isCalledForEach(it))
  );
}

/** Transports that are not the SDK's for HTTP, and are made and connected in a function that runs for each client. */
function customTransportsOf({ documents, project, trace }: Subproject): Pick<Connection, 'creation' | 'kind'>[] {
  return documents
    .filter(({ path, text }) => CUSTOM_CONNECT.test(text) && !isTestPath(path))
    .flatMap(({ path }) => project.source(path)?.methodCalls('connect') ?? [])
    .flatMap((call) => {
      const [argument] = call.arguments;
      const variable = argument && variableOf(argument);
      const made = (variable ? valuesOf(variable) : argument ? [argument] : []).map(unwrap).filter(ts.isNewExpression);
      const fn = enclosingFunction(call);
      const isOwn = (it: ts.NewExpression): boolean =>
        !trace.sdk(it, HTTP_TRANSPORT) && !(trace.sdk(it, 'StdioServerTransport') && !it.arguments?.length);
      const own = fn ? made.filter((it) => contains(fn, it) && isOwn(it)) : [];
      return fn && own.length > 0 && isServer(trace, receiverOf(call) as ts.Node) && isRunForEach(trace, fn) ? own : [];
    })
    .map((creation) => ({ creation, kind: 'custom' }));
}

/** Every transport that code other than tests makes. */
export function transportsOf(subproject: Subproject): Pick<Connection, 'creation' | 'kind'>[] {
  const custom = customTransportsOf(subproject);
  return [
    ...sdkTransportsOf(subproject).filter((it) => !custom.some(({ creation }) => creation === it.creation)),
    ...custom,
  ];
}

function sdkTransportsOf({ documents, project, trace }: Subproject): Pick<Connection, 'creation' | 'kind'>[] {
  return documents
    .filter(({ path, text }) => text.includes('ServerTransport') && !isTestPath(path))
    .flatMap(({ path }) => project.source(path) ?? [])
    .flatMap((source) =>
      Object.keys(KINDS)
        .concat('StreamableHTTPServerTransport')
        .flatMap((name) => source.named(name)),
    )
    .flatMap((name) => {
      // An alias has other names than the one that is searched for.
      const binding = ts.isImportSpecifier(name.parent) || ts.isBindingElement(name.parent) ? name.parent : undefined;
      const callee = ts.isPropertyAccessExpression(name.parent) ? name.parent : name;
      return binding?.propertyName === name && binding.name.getText() !== name.text
        ? sourceOf(name).named(binding.name.getText())
        : [callee];
    })
    .flatMap(({ parent }) => (ts.isNewExpression(parent) ? parent : []))
    .filter((creation, index, all) => all.indexOf(creation) === index)
    .flatMap((creation) => {
      const value = trace.sdk(creation, /ServerTransport$/);
      const kind = KINDS[value?.path ?? ''];
      return kind && (kind === 'sse' || !value?.v1) ? { creation, kind } : [];
    });
}

/** The tracer takes fields of one name and type for the same. A variable with its own `new` is known better. */
function mayCarry(use: ts.Node, creation: ts.NewExpression): boolean {
  const variable = variableOf(use);
  const own = (variable ? valuesOf(variable) : []).map(unwrap).filter(ts.isNewExpression);
  return own.length === 0 || own.includes(creation);
}

export function connectionsOf(subproject: Subproject): Connection[] {
  const { trace } = subproject;
  return subproject.fact(transportsOf).flatMap((transport) =>
    trace.uses(transport.creation).flatMap((use) => {
      const call = use.parent;
      if (!ts.isCallExpression(call) || call.arguments[0] !== use || methodName(call) !== 'connect') return [];
      const callees = trace.values(call.expression);
      // What takes a transport of the SDK by `connect`, and is no function of the project, is a server.
      const isOnV2 =
        findSdk(callees, /^(Mcp)?Server\.connect$/)?.v1 === false ||
        (transport.kind !== 'custom' &&
          !callees.some(({ kind }) => kind === 'sdk' || kind === 'node' || kind === 'declared'));
      return isOnV2 && !isInTest(call) && mayCarry(use, transport.creation)
        ? { ...transport, call, server: receiverOf(call) as ts.Expression }
        : [];
    }),
  );
}

/** The calls that hand a request to this transport. */
export function servingCalls(trace: Tracer, creation: ts.NewExpression): ts.CallExpression[] {
  return trace.uses(creation).flatMap((use) => {
    const access = accessOn(use);
    const call = access && callOf(access);
    return call && methodName(call) === 'handleRequest' && !isInTest(call) && mayCarry(use, creation) ? call : [];
  });
}

/** The options of a transport, if they are written out as one literal. */
export function optionsOf(trace: Tracer, { creation }: Connection): ts.ObjectLiteralExpression | undefined {
  const [argument] = creation.arguments ?? [];
  const values = argument ? trace.values(argument) : [];
  const [literal, another] = nodesOf(values, ts.isObjectLiteralExpression);
  return another || literal?.properties.some(ts.isSpreadAssignment) ? undefined : literal;
}

/** Whether an HTTP transport is sure to hand out no session id. */
export function isSessionless(trace: Tracer, connection: Connection): boolean {
  if (connection.kind !== 'node' && connection.kind !== 'web') return false;
  if (!connection.creation.arguments?.length) return true;
  const options = optionsOf(trace, connection);
  const generator = options && propertyOf(options, 'sessionIdGenerator');
  return options !== undefined && (!generator || isUndefined(propertyValue(generator)));
}

/** The function whose parameter an expression comes from, as `req` does from a route. */
function functionGiving(node: ts.Node, depth = 0): FunctionNode | undefined {
  const root = rootOf(node);
  const [declaration] = ts.isIdentifier(root) ? declarationsOf(root) : [];
  const whole = declaration && ts.findAncestor(declaration, (it) => ts.isParameter(it) || ts.isVariableDeclaration(it));
  if (!whole) return undefined;
  if (ts.isParameter(whole)) return whole.parent as FunctionNode;
  const { initializer } = whole as ts.VariableDeclaration;
  return (initializer && depth < 4 && functionGiving(initializer, depth + 1)) || functionsAround(whole)[0];
}

/** The functions that take a request and hand it to a transport. */
export function routesOf(subproject: Subproject): Set<FunctionNode> {
  const requests = subproject.fact(transportsOf).flatMap(({ creation, kind }) => {
    if (kind === 'sse') return creation.arguments?.[1] ?? [];
    if (kind === 'stdio' || kind === 'custom') return [];
    return sourceOf(creation)
      .methodCalls('handleRequest')
      .filter((call) => subproject.trace.sdk(call.expression, /ServerTransport\.handleRequest$/))
      .concat(servingCalls(subproject.trace, creation))
      .flatMap((call) => call.arguments[0] ?? []);
  });
  // A helper that is handed the request has its routes above it.
  const handedDown = (request: ts.Node): ts.Node[] => {
    const [parameter] = ts.isIdentifier(request) ? declarationsOf(request).filter(ts.isParameter) : [];
    const fn = parameter?.parent as FunctionNode | undefined;
    const calls = fn && parameter ? callsOf(subproject.trace, fn).filter((call) => !isInTest(call)) : [];
    return calls
      .flatMap((call) => call.arguments?.[fn?.parameters.indexOf(parameter as ts.ParameterDeclaration) ?? -1] ?? [])
      .filter((it) => ts.isIdentifier(it) && declarationsOf(it).some(ts.isParameter));
  };
  const custom = subproject.fact(transportsOf).filter(({ kind }) => kind === 'custom');
  const callersOf = (fn: FunctionNode): FunctionNode[] =>
    callsOf(subproject.trace, fn)
      .flatMap((call) => enclosingFunction(call) ?? [])
      .filter((it) => !isInTest(it) && isRunForEach(subproject.trace, it));
  return new Set([
    ...[...closure<ts.Node>(requests, handedDown)].flatMap(
      (request) => functionGiving(request) ?? functionsAround(request)[0] ?? [],
    ),
    ...closure(
      custom.flatMap(({ creation }) => enclosingFunction(creation) ?? []),
      callersOf,
    ),
  ]);
}

/** The outermost function around `node` that runs for a request: a route, or something that a route calls. */
export function requestScopeOf(
  subproject: Subproject,
  node: ts.Node,
  seen = new Set<ts.Node>(),
): FunctionNode | undefined {
  const routes = subproject.fact(routesOf);
  return functionsAround(node).findLast((fn) => {
    if (routes.has(fn)) return true;
    if (seen.has(fn) || routes.size === 0) return false;
    seen.add(fn);
    return callsOf(subproject.trace, fn).some((call) => !contains(fn, call) && requestScopeOf(subproject, call, seen));
  });
}
