// A log call is known by what it does, and never by what it is called.
import { ts } from 'ts-morph';
import { contains, isFunction, methodName } from '../../../src/syntax/nodes.js';
import { statementFor, withAwait } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { Audit, isPlainLog } from './audit.js';

const loggers = new WeakMap<ts.Node, boolean>();

/** Whether a function of the project logs, and has no other effect. */
function isLogger(trace: Tracer, fn: ts.FunctionLikeDeclaration): boolean {
  if (!loggers.has(fn)) {
    const { problems, logs, mayThrow } = new Audit(trace).call(fn);
    loggers.set(fn, logs > 0 && !mayThrow && problems.every(({ kind }) => kind === 'log'));
  }
  return loggers.get(fn) as boolean;
}

export function isLog(trace: Tracer, node: ts.Node): node is ts.CallExpression & { brand?: never } {
  if (!ts.isCallExpression(node)) return false;
  if (isPlainLog(trace, node)) return true;
  const isUnused = statementFor(node) !== undefined || ts.isArrowFunction(withAwait(node).parent);
  const functions = isUnused ? nodesOf(trace.values(node.expression), isFunction) : [];
  return functions.length > 0 && functions.every((fn) => isLogger(trace, fn));
}

/** Whether the value of `node` goes straight into a log, and through no function of the project on its way. */
export function isOnlyLogged(trace: Tracer, node: ts.Node): boolean {
  const call = ts.findAncestor(node.parent, (it) => ts.isCallExpression(it) || ts.isStatement(it) || isFunction(it));
  if (!call || !ts.isCallExpression(call)) return false;
  if (isLog(trace, call)) return !contains(call.expression, node);
  const formats =
    /^(JSON\.stringify|String|Boolean)$/.test(call.expression.getText()) ||
    /^(slice|substring|toString|join)$/.test(methodName(call) ?? '');
  return formats && isOnlyLogged(trace, call);
}

/** Whether running `node` does nothing but log. */
export function onlyLogs(trace: Tracer, node: ts.Node): boolean {
  if (ts.isBlock(node)) return node.statements.every((it) => onlyLogs(trace, it));
  if (ts.isExpressionStatement(node) || ts.isAwaitExpression(node) || ts.isVoidExpression(node))
    return onlyLogs(trace, node.expression);
  return isLog(trace, node);
}
