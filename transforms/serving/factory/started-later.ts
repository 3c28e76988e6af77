// A server that is built in the background, as by `start().then((made) => { server = made; })`.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { isCondition, methodName, receiverOf } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { isOnlyLogged } from '../audit/logs.js';
import { isExported, readsOf, type Variable, valuesOf, variableOf } from '../find/variables.js';

/** The call that builds it, if the variable otherwise only tells whether start-up is done. It can go on doing that. */
export function startUpCallOf({ trace }: Subproject, variable: Variable, connected: Set<ts.Node>): ts.Node | undefined {
  const [value, another] = valuesOf(variable);
  const made = value && !another && !isExported(variable) && !variable.owner ? variableOf(value) : undefined;
  const then = made && ts.isParameter(made.declaration) ? made.declaration.parent.parent : undefined;
  if (!made || !then || methodName(then) !== 'then' || made.references.length > 1) return undefined;
  const call = receiverOf(then as ts.CallExpression);
  const isOnlyAFlag = readsOf(variable).every((it) => connected.has(it) || isCondition(it) || isOnlyLogged(trace, it));
  return call && ts.isCallExpression(call) && isOnlyAFlag && sourceOf(call) === sourceOf(variable.declaration)
    ? call
    : undefined;
}
