// Makes the notifications of a change reach the clients of 2026-07-28 that listen for it, each of them once.
import { ts } from 'ts-morph';
import type { Part } from '../../../src/edit/edits.js';
import {
  callOf,
  contains,
  enclosingFunction,
  isRepeatable,
  propertyOf,
  propertyValue,
  receiverOf,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { declarationsOf } from '../../../src/syntax/scope.js';
import { ancestorsOf, calleeName, isMutated, itemOf, nodesIn, rootOf } from '../../../src/syntax/statements.js';
import { guardsAt, type Tracer } from '../../../src/trace/index.js';
import { Audit } from '../audit/audit.js';
import type { FeatureUse } from '../audit/features.js';
import { callersOf, runsOnlyIn } from '../audit/handlers.js';
import { isOnlyLogged } from '../audit/logs.js';
import { type Variable, variableOf } from '../find/variables.js';
import { firstHidden, freeNamesOf } from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { callbacksOf } from './adaptation.js';

const SUBSCRIBING = /^resources\/(un)?subscribe$/;
const UNTOLD = 'mcp-migrate cannot tell which clients of the 2026-07-28 protocol should be notified of this change';

function isLoop(node: ts.Node): boolean {
  return (
    ts.isIterationStatement(node, false) || (ts.isCallExpression(node) && /^(forEach|map)$/.test(calleeName(node)))
  );
}

function uriOf(call: ts.CallExpression): ts.Node | undefined {
  const property = nodesIn(call.arguments[0] ?? call).flatMap(
    (it) => (ts.isObjectLiteralExpression(it) && propertyOf(it, 'uri')) || [],
  )[0];
  return property && propertyValue(property);
}

/** The tests of the form `watched.has(uri)` that stand between the start of its function and `call`. */
function subscriptionTests(call: ts.CallExpression): ts.Node[] {
  const uri = uriOf(call)?.getText();
  return guardsAt(call)
    .map(({ test }) => test)
    .filter((test) => enclosingFunction(test) === enclosingFunction(call))
    .filter(
      (test) =>
        ts.isCallExpression(test) && /^(has|includes)$/.test(calleeName(test)) && test.arguments[0]?.getText() === uri,
    );
}

/** The loop over servers that `call` is made for each of. */
function loopOver(call: ts.CallExpression): ts.Node | undefined {
  const declaration = variableOf(rootOf(call))?.declaration;
  const loops = ancestorsOf(call).filter((it) => isLoop(it) && declaration && contains(it, declaration));
  return loops[0];
}

/** Whether a loop goes over a collection that each server, or its subscriptions, put the server into. */
function isOverAllServers(trace: Tracer, loop: ts.Node, build: Audit): boolean {
  const head = ts.isCallExpression(loop) ? loop.expression : (loop as ts.ForOfStatement).expression;
  return freeNamesOf(head ? [head] : [])
    .flatMap((name) => variableOf(name)?.references ?? [])
    .some((it) => isMutated(it) && (build.isEager(it) || runsOnlyIn(trace, it, SUBSCRIBING)));
}

function announce(
  rewrite: Rewrite,
  { at, method }: FeatureUse,
  call: ts.CallExpression,
  loop: ts.Node | undefined,
): void {
  const tests = subscriptionTests(call);
  const place = itemOf(loop ?? tests.at(-1) ?? call);
  const list = /(tool|prompt|resource)s?\/?list_?changed/i.exec(method ?? at.getText())?.[1]?.toLowerCase();
  const uri = list ? undefined : uriOf(call);
  const conditions = [true, false]
    .flatMap((outcome) => guardsAt(call, outcome))
    .map(({ test }) => test)
    .filter((test) => contains(place, test) || (test.pos >= place.pos && contains(place.parent, test)));
  // Any other test may say who is allowed to hear of it.
  const filter = conditions.find(
    (test) =>
      !tests.includes(test) &&
      !(ts.isIdentifier(test) && contains(place, variableOf(test)?.declaration ?? place.parent)),
  );
  const names = freeNamesOf(uri ? [uri] : []);
  const isLate = (name: ts.Node): boolean =>
    ts.isIdentifier(name) && declarationsOf(name).some((it) => it.pos >= place.pos && contains(place.parent, it));
  if (filter || (!list && !uri) || names.some(isLate) || firstHidden(rewrite, names, place.parent))
    throw new Refusal(filter ?? at, 'notification', UNTOLD);
  const layout = rewrite.layoutOf(call);
  const kind = `kind: ${layout.string(list ? `${list}s_list_changed` : 'resource_updated')}`;
  const event: Part[] = uri ? [kind, uri.getText() === 'uri' ? ', uri' : `, uri: ${uri.getText()}`] : [kind];
  const callee = rewrite.generated(call, 'announceChange');
  rewrite.add('before', place, { code: () => [`${callee}(`, ...layout.braces(...event), `)${layout.semicolon}`] });
}

/**
 * Each client that listens gets a server of its own, as a session would, and hears what that server sends. A change
 * that goes to the sessions of the route, or to the caller of a tool, is announced to them all.
 */
export function announceOverHttp(rewrite: Rewrite, use: FeatureUse, build: Audit, isPerCaller: boolean): void {
  const { trace } = rewrite.subproject;
  const call = callOf(use.at);
  if (!call) throw new Refusal(use.at, 'notification', UNTOLD);
  const loop = loopOver(call);
  const { roles, strays, sites } = callersOf(trace, call);
  if (loop && isOverAllServers(trace, loop, build)) return;
  const isOwnCallback = (site: ts.Node): boolean => build.isInHandler(site) || build.isEager(site);
  if (!loop && [...roles].every((it) => SUBSCRIBING.test(it)) && strays.every(isOwnCallback)) return;
  const isInRequest =
    strays.length === 0 &&
    !sites.some(
      (site) =>
        site !== call &&
        ancestorsOf(site).some((it) => isLoop(it) && enclosingFunction(it) === enclosingFunction(site)),
    );
  if ((!loop && !isInRequest) || isPerCaller) throw new Refusal(use.at, 'notification', UNTOLD);
  announce(rewrite, use, call, loop);
}

/** `serveStdio` itself knows what a client of 2026-07-28 listens for, so the server's own list must not hold it back. */
export function announceOverStdio(rewrite: Rewrite, uses: FeatureUse[]): void {
  const { trace } = rewrite.subproject;
  const lists = new Set<Variable>();
  for (const use of uses.filter(({ kind }) => kind === 'subscription'))
    for (const fn of callbacksOf(trace, use.at)) {
      const audit = new Audit(trace).call(fn);
      const effects = audit.problems.filter(({ kind }) => kind === 'effect').map(({ at }) => at);
      const other = effects.find(
        (it) =>
          !ts.isCallExpression(it) || !/^(add|delete)$/.test(calleeName(it)) || !variableOf(receiverOf(it) as ts.Node),
      );
      if (other || audit.mayThrow)
        throw new Refusal(
          other ?? use.at,
          'notification',
          'This is done or checked when a client subscribes, and 2026-07-28 would skip it',
        );
      for (const effect of effects)
        lists.add(variableOf(receiverOf(effect as ts.CallExpression) as ts.Node) as Variable);
    }
  const sends = uses.flatMap(({ kind, at }) => (kind === 'change' && callOf(at)) || []);
  const widened = sends.flatMap((call) =>
    subscriptionTests(call)
      .filter((test) => lists.has(variableOf(rootOf(test)) as Variable))
      .map((test) => ({ call, test })),
  );
  const stray = [...lists]
    .flatMap(({ references }) => references)
    .find(
      (it) =>
        !isOnlyLogged(trace, it) &&
        !runsOnlyIn(trace, it, SUBSCRIBING) &&
        !widened.some(({ test }) => contains(test, it)),
    );
  if (stray)
    throw new Refusal(
      stray,
      'notification',
      'This reads the subscriptions, which a client of 2026-07-28 would not be among',
    );
  for (const { call, test } of widened) {
    const server = unwrap(receiverOf(call) as ts.Node);
    if (!isRepeatable(server)) throw new Refusal(call, 'notification', UNTOLD);
    const [open, close] = ts.isIfStatement(test.parent) ? ['', ''] : ['(', ')'];
    rewrite.replace(test, open, test, ` || ${rewrite.generated(call, 'isModern')}(${server.getText()})`, close);
  }
}
