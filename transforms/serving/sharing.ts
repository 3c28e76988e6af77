// Whether a server, or a transport that can answer just one request, is used by many.
import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { accessedName, callOf, contains, enclosingFunction, isOperation } from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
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
function connectsOneAtATime(subproject: Subproject, { call, trail }: Served): boolean {
  const fn = enclosingFunction(call) as ts.Node;
  const isFlag = (node: ts.Node): boolean => {
    const holder = holderOf(node);
    return (
      !!holder && !isPerRequest(subproject, holder) && holder.references.some((it) => isWritten(it) && contains(fn, it))
    );
  };
  const asksServer = (node: ts.Node): boolean =>
    /^(isConnected|transport)$/.test(accessedName(node) ?? '') && !!subproject.trace.sdk(node, /^(Mcp)?Server\./);
  const closesFirst = trail.links[0]?.holder.references.some(
    (it) => enclosingFunction(it) === fn && it.end <= call.pos && closeCallOn(subproject.trace, it),
  );
  return closesFirst || guardsOf(call).some((guard) => nodesIn(guard).some((it) => isFlag(it) || asksServer(it)));
}

/** Whether a variable that outlives the request is given a new server before each use. */
function isRenewed(subproject: Subproject, holder: Holder, use: ts.Node): boolean {
  return valuesOf(holder).some((value) => {
    const { parent } = dressed(value);
    const isPlain = isOperation(parent, ts.SyntaxKind.EqualsToken) && contains(itemOf(parent).parent, use);
    return isPlain && requestScopeOf(subproject, value) !== undefined;
  });
}

/** The expression by which each request gets one and the same server to connect. */
export function sharedServerIn(subproject: Subproject, served: Served): ts.Node | undefined {
  const { creation, call, kind, trail } = served;
  if (kind === 'stdio' || !requestScopeOf(subproject, creation) || !requestScopeOf(subproject, call)) return undefined;
  const shared = [...trail.expressions].find((expression) => {
    const supply = supplyOf(subproject, expression);
    if (!requestScopeOf(subproject, expression)) return false;
    return supply.kind === 'holder' ? !isPerRequest(subproject, supply.holder) : supply.kind === 'accessor';
  });
  const holder = shared && holderOf(shared);
  return !shared || (holder && isRenewed(subproject, holder, shared)) || connectsOneAtATime(subproject, served)
    ? undefined
    : shared;
}

/** Whether a transport with no sessions is given more than one request. */
export function sharesTransport(subproject: Subproject, served: Served): boolean {
  const { creation } = served;
  if (!isSessionless(subproject.trace, served)) return false;
  if (!requestScopeOf(subproject, creation)) return servingCalls(subproject.trace, creation).length > 0;
  const holder = holderGiven(creation);
  return (
    !!holder &&
    !isPerRequest(subproject, holder) &&
    !servingCalls(subproject.trace, creation).every((it) => isRenewed(subproject, holder, it))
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
