// Whether a server, or a transport that can answer just one request, is used by many.
import { ts } from 'ts-morph';
import { sourceOf } from '../core/source.js';
import { accessedName, callOf, contains, enclosingFunction, isOperation } from '../core/syntax.js';
import type { Unit } from '../core/unit.js';
import { isSessionless, requestScopeOf, servingCalls } from './connections.js';
import { type Holder, holderGiven, holderOf, valuesOf } from './holders.js';
import { closeCallOn } from './setup.js';
import { ancestorsOf, dressed, exits, isWritten, itemOf, itemsOf, nodesIn, statementsOf } from './shapes.js';
import { isPerRequest, type Served, supplyOf } from './trail.js';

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
function connectsOneAtATime(unit: Unit, { call, trail }: Served): boolean {
  const fn = enclosingFunction(call) as ts.Node;
  const isFlag = (node: ts.Node): boolean => {
    const holder = holderOf(node);
    return !!holder && !isPerRequest(unit, holder) && holder.references.some((it) => isWritten(it) && contains(fn, it));
  };
  const asksServer = (node: ts.Node): boolean =>
    /^(isConnected|transport)$/.test(accessedName(node) ?? '') && !!unit.trace.sdk(node, /^(Mcp)?Server\./);
  const closesFirst = trail.links[0]?.holder.references.some(
    (it) => enclosingFunction(it) === fn && it.end <= call.pos && closeCallOn(unit.trace, it),
  );
  return closesFirst || guardsOf(call).some((guard) => nodesIn(guard).some((it) => isFlag(it) || asksServer(it)));
}

/** Whether a variable that outlives the request is given a new server before each use. */
function isRenewed(unit: Unit, holder: Holder, use: ts.Node): boolean {
  return valuesOf(holder).some((value) => {
    const { parent } = dressed(value);
    const isPlain = isOperation(parent, ts.SyntaxKind.EqualsToken) && contains(itemOf(parent).parent, use);
    return isPlain && requestScopeOf(unit, value) !== undefined;
  });
}

/** The expression by which each request gets one and the same server to connect. */
export function sharedServerIn(unit: Unit, served: Served): ts.Node | undefined {
  const { creation, call, kind, trail } = served;
  if (kind === 'stdio' || !requestScopeOf(unit, creation) || !requestScopeOf(unit, call)) return undefined;
  const shared = [...trail.expressions].find((expression) => {
    const supply = supplyOf(unit, expression);
    if (!requestScopeOf(unit, expression)) return false;
    return supply.kind === 'holder' ? !isPerRequest(unit, supply.holder) : supply.kind === 'accessor';
  });
  const holder = shared && holderOf(shared);
  return !shared || (holder && isRenewed(unit, holder, shared)) || connectsOneAtATime(unit, served)
    ? undefined
    : shared;
}

/** Whether a transport with no sessions is given more than one request. */
export function sharesTransport(unit: Unit, served: Served): boolean {
  const { creation } = served;
  if (!isSessionless(unit.trace, served)) return false;
  if (!requestScopeOf(unit, creation)) return servingCalls(unit.trace, creation).length > 0;
  const holder = holderGiven(creation);
  return (
    !!holder &&
    !isPerRequest(unit, holder) &&
    !servingCalls(unit.trace, creation).every((it) => isRenewed(unit, holder, it))
  );
}

/** Whether a transport is already part of serving by a factory: given to `serveStdio`, or serving what a handler leaves. */
export function isBehindHandler({ trace }: Unit, creation: ts.NewExpression): boolean {
  const isOption = ({ parent }: ts.Node): boolean => {
    const call = ts.isObjectLiteralElement(parent) ? parent.parent.parent : undefined;
    return !!call && ts.isCallExpression(call) && trace.sdk(call.expression, 'typeof serveStdio') !== undefined;
  };
  if (trace.sdk(creation, 'StdioServerTransport')) return trace.uses(creation).some(isOption);
  return sourceOf(creation)
    .named('isLegacyRequest')
    .some((it) => callOf(it) && trace.sdk(it, 'typeof isLegacyRequest'));
}
