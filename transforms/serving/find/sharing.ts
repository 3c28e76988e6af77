// Whether a server, or a transport that can answer just one request, is used by many.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { accessedName, callOf, contains, enclosingFunction, isOperation } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import {
  ancestorsOf,
  exits,
  isWritten,
  itemOf,
  itemsOf,
  nodesIn,
  statementsOf,
  withAwait,
} from '../../../src/syntax/statements.js';
import { closeCallOn } from '../factory/setup.js';
import { isSessionless, requestScopeOf, servingCalls } from './connections.js';
import { isPerRequest, type Served, supplyOf } from './supply-chain.js';
import { type Variable, valuesOf, variableGiven, variableOf } from './variables.js';

/** The conditions in its function that decide whether `node` runs. */
function guardsOf(node: ts.Node): ts.Expression[] {
  const fn = enclosingFunction(node);
  return [node, ...ancestorsOf(node)]
    .filter((it) => fn && contains(fn, it) && it !== fn)
    .flatMap((it) => {
      const earlier = (itemsOf(it.parent) ?? []).filter((item) => item.end <= it.pos).filter(ts.isIfStatement);
      const leaving = earlier.filter(({ thenStatement }) => statementsOf(thenStatement).some(exits));
      return [...leaving, ...(ts.isIfStatement(it.parent) ? [it.parent] : [])].map(({ expression }) => expression);
    });
}

/** Whether the route sees to it that there is one connection at a time, which v2 allows. */
function connectsOneAtATime(subproject: Subproject, { call, chain }: Served): boolean {
  const fn = enclosingFunction(call) as ts.Node;
  const isFlag = (node: ts.Node): boolean => {
    const variable = variableOf(node);
    return (
      !!variable &&
      !isPerRequest(subproject, variable) &&
      variable.references.some((it) => isWritten(it) && contains(fn, it))
    );
  };
  const asksServer = (node: ts.Node): boolean =>
    /^(isConnected|transport)$/.test(accessedName(node) ?? '') && !!subproject.trace.sdk(node, /^(Mcp)?Server\./);
  const closesFirst = chain.links[0]?.variable.references.some(
    (it) => enclosingFunction(it) === fn && it.end <= call.pos && closeCallOn(subproject.trace, it),
  );
  return closesFirst || guardsOf(call).some((guard) => nodesIn(guard).some((it) => isFlag(it) || asksServer(it)));
}

/** Whether a variable that outlives the request is given a new server before each use. */
function isRenewed(subproject: Subproject, variable: Variable, use: ts.Node): boolean {
  return valuesOf(variable).some((value) => {
    const { parent } = withAwait(value);
    const isPlain = isOperation(parent, ts.SyntaxKind.EqualsToken) && contains(itemOf(parent).parent, use);
    return isPlain && requestScopeOf(subproject, value) !== undefined;
  });
}

/** The expression by which each request gets one and the same server to connect. */
export function sharedServerIn(subproject: Subproject, served: Served): ts.Node | undefined {
  const { creation, call, kind, chain } = served;
  if (kind === 'stdio' || !requestScopeOf(subproject, creation) || !requestScopeOf(subproject, call)) return undefined;
  const shared = [...chain.expressions].find((expression) => {
    const supply = supplyOf(subproject, expression);
    if (!requestScopeOf(subproject, expression)) return false;
    return supply.kind === 'variable' ? !isPerRequest(subproject, supply.variable) : supply.kind === 'accessor';
  });
  const variable = shared && variableOf(shared);
  return !shared || (variable && isRenewed(subproject, variable, shared)) || connectsOneAtATime(subproject, served)
    ? undefined
    : shared;
}

/** Whether a transport with no sessions is given more than one request. */
export function sharesTransport(subproject: Subproject, served: Served): boolean {
  const { creation } = served;
  if (!isSessionless(subproject.trace, served)) return false;
  if (!requestScopeOf(subproject, creation)) return servingCalls(subproject.trace, creation).length > 0;
  const variable = variableGiven(creation);
  return (
    !!variable &&
    !isPerRequest(subproject, variable) &&
    !servingCalls(subproject.trace, creation).every((it) => isRenewed(subproject, variable, it))
  );
}

/** Whether a transport is already part of serving by a factory: given to `serveStdio`, or serving what a handler leaves. */
export function isBehindHandler({ trace }: Subproject, creation: ts.NewExpression): boolean {
  const isOption = ({ parent }: ts.Node): boolean => {
    const call = ts.isObjectLiteralElement(parent) ? parent.parent.parent : undefined;
    return !!call && ts.isCallExpression(call) && trace.sdk(call.expression, 'typeof serveStdio') !== undefined;
  };
  if (trace.sdk(creation, 'StdioServerTransport')) return trace.uses(creation).some(isOption);
  return sourceOf(creation)
    .named('isLegacyRequest')
    .some((it) => callOf(it) && trace.sdk(it, 'typeof isLegacyRequest'));
}
