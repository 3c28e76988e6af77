// Code that fills a cache on first use runs once, however often it is reached.
import { ts } from 'ts-morph';
import {
  contains,
  EQUALS,
  enclosingFunction,
  isOperation,
  isRepeatable,
  isUndefined,
  methodName,
  NOT_EQUALS,
  receiverOf,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { nodesIn, rootOf, targetOf } from '../../../src/syntax/statements.js';
import { guardsAt, type Tracer } from '../../../src/trace/index.js';
import { isServer } from '../find/connections.js';
import { valuesOf, variableOf } from '../find/variables.js';

const { QuestionQuestionEqualsToken, BarBarEqualsToken, NullKeyword } = ts.SyntaxKind;

/** The place or map that is known to be empty, given that `test` came out as `outcome`. */
function emptyBy(test: ts.Node, outcome: boolean): ts.Node | undefined {
  if (isOperation(test, ...(outcome ? EQUALS : NOT_EQUALS)))
    return isUndefined(test.right) || test.right.kind === NullKeyword ? emptyBy(unwrap(test.left), false) : undefined;
  if (outcome) return undefined;
  if (ts.isCallExpression(test)) return /^(has|get)$/.test(methodName(test) ?? '') ? receiverOf(test) : undefined;
  const variable = variableOf(test);
  const [first] = variable && contains(enclosingFunction(test) ?? test, variable.declaration) ? valuesOf(variable) : [];
  if (first) return emptyBy(unwrap(first), false);
  return isRepeatable(test) ? test : undefined;
}

/** The places that are known to be empty at `node`, and that its function then fills. */
export function filledOnceAt(node: ts.Node): ts.Node[] {
  const fn = enclosingFunction(node);
  const emptyAt = (place: ts.Node): ts.Node[] =>
    [true, false]
      .flatMap((outcome) => guardsAt(place, outcome).flatMap((it) => (it.isSure && emptyBy(it.test, outcome)) || []))
      .filter((it) => fn && contains(fn, it));
  const fills = (write: ts.Node, place: ts.Node): boolean => {
    const target =
      ts.isCallExpression(write) && /^(set|add)$/.test(methodName(write) ?? '') ? receiverOf(write) : targetOf(write);
    return target?.getText() === place.getText() && emptyAt(write).includes(place);
  };
  if (isOperation(node, QuestionQuestionEqualsToken, BarBarEqualsToken)) return [node.left];
  return fn && ts.isStatement(node) ? emptyAt(node).filter((place) => nodesIn(fn).some((it) => fills(it, place))) : [];
}

/** `isShared` tells whether a place outlives the calls in question. What touches a server has to run for each. */
export function runsOnce(trace: Tracer, node: ts.Node, isShared: (place: ts.Node) => boolean): boolean {
  return (
    filledOnceAt(node).some((place) => isShared(place) && !ts.isCallExpression(rootOf(place))) &&
    !nodesIn(node).some((it) => (ts.isIdentifier(it) || ts.isPropertyAccessExpression(it)) && isServer(trace, it))
  );
}
