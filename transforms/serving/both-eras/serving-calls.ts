// Where a route hands a request to a transport, by itself or through a helper.
import { ts } from 'ts-morph';
import { type FunctionNode, isFunction, methodName, receiverOf } from '../../../src/syntax/nodes.js';
import { nodesIn, withAwait } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import type { SessionData } from './session-data.js';

/** The function of the project that a statement does nothing but call, and perhaps keep or return the result of. */
export function helperOf(trace: Tracer, statement: ts.Node): { call: ts.CallExpression; fn: FunctionNode } | undefined {
  const call = nodesIn(statement).find(ts.isCallExpression);
  const [fn, another] = call ? nodesOf(trace.values(call.expression), isFunction) : [];
  const outer = call && withAwait(call).parent;
  const isAlone = outer === statement || outer?.parent === statement || outer?.parent.parent === statement;
  return call && fn && !another && isAlone && !ts.isIfStatement(statement) ? { call, fn } : undefined;
}

export function servingCallsIn(data: SessionData, root: ts.Node): ts.CallExpression[] {
  return nodesIn(root)
    .filter(ts.isCallExpression)
    .filter((it) => methodName(it) === 'handleRequest' && data.isIn(receiverOf(it) as ts.Node));
}

export function serves(trace: Tracer, root: ts.Node, depth = 0): boolean {
  return nodesIn(root).some(
    (it) =>
      ts.isCallExpression(it) &&
      (methodName(it) === 'handleRequest' ||
        (depth < 2 && nodesOf(trace.values(it.expression), isFunction).some((fn) => serves(trace, fn, depth + 1)))),
  );
}
