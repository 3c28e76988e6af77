// The effects that a factory may have for each request, given that it had them for each session.
import { ts } from 'ts-morph';
import { accessOn, callOf, isFunction, receiverOf } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { calleeName, nodesIn, rootOf, statementFor, withAwait } from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { isServer } from '../find/connections.js';
import { isFromFramework } from '../find/request-code.js';
import { sourcesOf } from '../find/supply-chain.js';
import { variableGiven, variableOf } from '../find/variables.js';
import { callersOf, runsOnlyIn } from './handlers.js';
import { READING_METHODS } from './packages.js';

const UNDOES: Record<string, RegExp> = {
  on: /^(off|removeListener)$/,
  addListener: /^(off|removeListener)$/,
  addEventListener: /^removeEventListener$/,
  setInterval: /^clearInterval$/,
  setTimeout: /^clearTimeout$/,
  add: /^delete$/,
};

/** Whether `undo` takes back just what `call` did: the same listener, timer or member. */
export function undoes(undo: ts.CallExpression, call: ts.CallExpression): boolean {
  if (!UNDOES[calleeName(call)]?.test(calleeName(undo))) return false;
  const [last, given] = [undo.arguments.at(-1), call.arguments.at(-1)];
  const variable = last && variableOf(last);
  if (!variable || !given) return false;
  if (calleeName(call).startsWith('set')) return variable === variableGiven(call);
  return variable === variableOf(given) && receiverOf(undo)?.getText() === receiverOf(call)?.getText();
}

function isUndoneOnClose(trace: Tracer, call: ts.CallExpression): boolean {
  return nodesIn(sourceOf(call).tree).some(
    (it) => ts.isCallExpression(it) && undoes(it, call) && runsOnlyIn(trace, it, /^onclose$/),
  );
}

/** A package that turns values into data at once, and is given nothing that it could keep or call. */
function givesData(trace: Tracer, call: ts.CallExpression): boolean {
  const callees = trace.values(call.expression);
  const isOfPackage = (module: string): boolean =>
    !/^(global|node:.*|fs|child_process|net|https?|worker_threads)$/.test(module);
  if (callees.length === 0 || !callees.every((it) => it.kind === 'external' && isOfPackage(it.module) && !it.call))
    return false;
  if (statementFor(call) || (withAwait(call) !== call && ts.isAwaitExpression(call.parent))) return false;
  if (call.arguments.flatMap(nodesIn).some((it) => isFunction(it) || (ts.isIdentifier(it) && isServer(trace, it))))
    return false;
  const isActedOn = (value: ts.Node): boolean => {
    const access = accessOn(value);
    const method = access && callOf(access);
    if (method) return !READING_METHODS.has(calleeName(method)) || /^(get|find|then)$/.test(calleeName(method));
    return access ? isActedOn(access) : callOf(value) !== undefined;
  };
  return !trace.uses(call).some(isActedOn);
}

export function mayRepeat(trace: Tracer, effect: ts.Node): boolean {
  // A client can already have it run as often as it likes, by asking for a list.
  if ([...callersOf(trace, effect).roles].some((role) => role.endsWith('/list'))) return true;
  const subject = ts.isBinaryExpression(effect) ? effect.left : effect;
  const root = rootOf(subject);
  if (root !== subject && ts.isIdentifier(root) && isFromFramework(trace, root) && isOfRoute(trace, root)) return true;
  return ts.isCallExpression(effect) && (isUndoneOnClose(trace, effect) || givesData(trace, effect));
}

/** Whether the value is also what some transport is given as its request or response. */
function isOfRoute(trace: Tracer, root: ts.Identifier, depth = 0): boolean {
  const variable = variableOf(root);
  const isServed = (use: ts.Node): boolean => {
    const call = ts.findAncestor(use.parent, (it) => !ts.isPropertyAccessExpression(it));
    return !!call && ts.isCallExpression(call) && calleeName(call) === 'handleRequest' && !callOf(use);
  };
  if (!variable || depth > 4) return false;
  return (
    trace.uses(variable.declaration).concat(variable.references).some(isServed) ||
    sourcesOf(trace, variable).some((it) => ts.isIdentifier(it) && isOfRoute(trace, it, depth + 1))
  );
}
