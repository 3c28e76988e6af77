// Whether a server, or a transport that can answer just one request, is used by many.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import {
  type Access,
  accessedName,
  assignedTo,
  callOf,
  contains,
  EQUALS,
  enclosingFunction,
  FALLBACKS,
  isAccess,
  isFunction,
  isOperation,
  isUndefined,
  NOT_EQUALS,
  receiverOf,
  returnedBy,
} from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import {
  calleeName,
  isMutated,
  isWithin,
  isWritten,
  itemOf,
  nodesIn,
  rootOf,
  withAwait,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { guardsAt, nodesOf } from '../../../src/trace/index.js';
import { closeCallOn } from '../factory/setup.js';
import { isInTest, isServer, isSessionless, requestScopeOf, servingCalls } from './connections.js';
import { isOtherBranch, isPerRequest, type Served, sourcesOf, supplyOf } from './supply-chain.js';
import { type Variable, valuesOf, variableGiven, variableOf } from './variables.js';

/** Whether the route sees to it that there is one connection at a time, which v2 allows. */
function connectsOneAtATime(subproject: Subproject, { call, chain }: Served): boolean {
  const fn = enclosingFunction(call) as ts.Node;
  // A flag, or the one transport, that the route sets once it connects. A count against a limit is neither.
  const isFlag = (test: ts.Node): boolean => {
    const isEmptiness =
      isOperation(test, ...EQUALS, ...NOT_EQUALS) &&
      (isUndefined(test.right) || test.right.kind === ts.SyntaxKind.NullKeyword);
    const variable = variableOf(isEmptiness ? test.left : test);
    const setsIt = (it: ts.Node): boolean => isWritten(it) && contains(fn, it) && guardsOf(it).includes(test);
    return (
      !!variable &&
      !isPerRequest(subproject, variable) &&
      !chain.links.some((it) => it.variable === variable) &&
      variable.references.some(setsIt)
    );
  };
  const asksServer = (node: ts.Node): boolean =>
    /^(isConnected|transport)$/.test(accessedName(node) ?? '') && !!subproject.trace.sdk(node, /^(Mcp)?Server\./);
  const closesFirst = chain.links[0]?.variable.references.some(
    (it) => enclosingFunction(it) === fn && it.end <= call.pos && closeCallOn(subproject.trace, it),
  );
  return (
    closesFirst || guardsOf(call).some((test) => contains(fn, test) && (isFlag(test) || nodesIn(test).some(asksServer)))
  );
}

function guardsOf(node: ts.Node): ts.Node[] {
  return [true, false]
    .flatMap((outcome) => guardsAt(node, outcome))
    .flatMap(({ test, isSure }) => (isSure ? test : []));
}

/** Whether a variable that outlives the request is given a new server before each use. */
function isRenewed(subproject: Subproject, variable: Variable, use: ts.Node): boolean {
  return valuesOf(variable).some((value) => {
    const { parent } = withAwait(value);
    const isPlain = isOperation(parent, ts.SyntaxKind.EqualsToken) && contains(itemOf(parent).parent, use);
    return isPlain && requestScopeOf(subproject, value) !== undefined;
  });
}

function serversMadeIn({ documents, project, trace }: Subproject): ts.Node[] {
  return documents
    .filter(({ text }) => /\bnew [\w.]*Server\b/.test(text))
    .flatMap(({ path }) => project.source(path) ?? [])
    .flatMap(({ tree }) => nodesIn(tree))
    .filter((it) => ts.isNewExpression(it) && !isInTest(it) && isServer(trace, it));
}

/** Whether an expression in a request may give a server that outlasts it. `calls` are the functions that it went into. */
function isKept(subproject: Subproject, expression: ts.Node, calls: ts.Node[] = [], depth = 0): boolean {
  const { trace } = subproject;
  const node = withoutAwait(expression);
  // A test's factory may hand out one stand-in again and again.
  if (isInTest(node)) return false;
  const of = (inner: ts.Node, within = calls): boolean => depth < 8 && isKept(subproject, inner, within, depth + 1);
  const lasts = (variable: Variable): boolean =>
    !isWithin(variable.declaration, calls) && !isPerRequest(subproject, variable);
  if (ts.isConditionalExpression(node)) return of(node.whenTrue) || of(node.whenFalse);
  if (isOperation(node, ...FALLBACKS)) return of(node.left) || of(node.right);
  if (ts.isBinaryExpression(node))
    return node.operatorToken.kind === ts.SyntaxKind.EqualsToken ? of(node.right) : of(node.left);
  const variable = variableOf(node);
  if (variable && lasts(variable)) return !isRenewed(subproject, variable, node);
  if (variable) {
    const reaches = (value: ts.Node): boolean =>
      ts.isParameter(variable.declaration) || (value.pos < node.pos && !isOtherBranch(variable, value, node));
    return sourcesOf(trace, variable).some((it) => reaches(it) && of(it));
  }
  const functions = ts.isCallExpression(node) ? nodesOf(trace.values(node.expression), isFunction) : [];
  if (functions.length > 0) return functions.some((fn) => returnedBy(fn).some((it) => of(it, [...calls, fn])));
  const owner = isAccess(node)
    ? node.expression
    : ts.isCallExpression(node) && /^(get|at|find)$/.test(calleeName(node))
      ? receiverOf(node)
      : undefined;
  if (!owner) return false;
  const root = variableOf(rootOf(owner));
  if (!root || ts.isCallExpression(withoutAwait(owner))) return of(owner);
  if (lasts(root))
    return !root.references.some(
      (it) =>
        isMutated(it) &&
        itemOf(it).end <= node.pos &&
        contains(itemOf(it).parent, node) &&
        ts.isExpressionStatement(itemOf(it)) &&
        !!enclosingFunction(it) &&
        enclosingFunction(it) === enclosingFunction(node),
    );
  if (!ts.isParameter(root.declaration) || sourcesOf(trace, root).length > 0) return of(owner);
  const isOnRequest = (access: Access): boolean =>
    ts.isParameter(variableOf(rootOf(access))?.declaration ?? access) && !/\bapp\b/.test(access.getText());
  const assignments = isAccess(node)
    ? subproject.project.assignmentsTo(accessedName(node) ?? '').filter((it) => !isInTest(it))
    : [];
  if (assignments.length > 0) return assignments.some((it) => !isOnRequest(it) || of(assignedTo(it) ?? it));
  // What else hangs on the request was put there by a framework, as `app.locals` is, unless each request makes a server.
  return (
    /\.locals\b|\bapp\b/.test(owner.getText().replace(/^res\.locals/, '')) ||
    !subproject
      .fact(serversMadeIn)
      .some((it) => requestScopeOf(subproject, it) || enclosingFunction(it)?.parameters.length)
  );
}

/** The expression by which each request gets one and the same server to connect. */
export function sharedServerIn(subproject: Subproject, served: Served): ts.Node | undefined {
  const { creation, call, kind, chain } = served;
  if (kind === 'stdio' || !requestScopeOf(subproject, creation) || !requestScopeOf(subproject, call)) return undefined;
  if (connectsOneAtATime(subproject, served)) return undefined;
  const shared = [...chain.expressions].find((expression) => {
    const supply = supplyOf(subproject, expression);
    if (!requestScopeOf(subproject, expression)) return false;
    return supply.kind === 'variable' ? !isPerRequest(subproject, supply.variable) : supply.kind === 'accessor';
  });
  if (!shared) return isKept(subproject, served.server) ? withoutAwait(served.server) : undefined;
  const variable = variableOf(shared);
  return variable && isRenewed(subproject, variable, shared) ? undefined : shared;
}

/** Whether each request, or each session, is given a server that is built for it. */
export function isBuiltForEach(subproject: Subproject, served: Served): boolean {
  const isInRequest = (node: ts.Node): boolean => requestScopeOf(subproject, node) !== undefined;
  return (
    served.kind !== 'stdio' &&
    [served.call, ...served.chain.origins].every(isInRequest) &&
    !sharedServerIn(subproject, served)
  );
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

/** Whether a transport already serves both eras, or serves only what a handler for 2026-07-28 leaves to it. */
export function isBehindHandler({ trace }: Subproject, creation: ts.NewExpression): boolean {
  const isCalled = (name: ts.Node): boolean => callOf(name) !== undefined;
  if (!trace.sdk(creation, 'StdioServerTransport')) {
    const files = [creation, ...servingCalls(trace, creation), ...trace.uses(creation)].map(sourceOf);
    return files.some((source) =>
      ['isLegacyRequest', 'isModernRequest', 'isModernFetch'].some((name) => source.named(name).some(isCalled)),
    );
  }
  return trace.uses(creation).some(({ parent }) => {
    const call = ts.isObjectLiteralElement(parent) ? parent.parent.parent : parent;
    if (!ts.isCallExpression(call)) return false;
    const callees = nodesOf(trace.values(call.expression), isFunction);
    return (
      !!trace.sdk(call.expression, 'typeof serveStdio') ||
      callees.some((fn) =>
        sourceOf(fn)
          .named('serveStdio')
          .some((it) => contains(fn, it)),
      )
    );
  });
}
