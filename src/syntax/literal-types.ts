// Whether TypeScript keeps the literal type of a value that is written in an object.
import { ts } from 'ts-morph';
import { ASSIGNMENTS, FALLBACKS, functionReturning, isCast, isOperation, methodName } from './nodes.js';

/** The outermost expression that `node` is built into, and whose place would give it a type. */
export function builtInto(node: ts.Node): ts.Node {
  const { parent } = node;
  const isPart =
    ts.isPropertyAssignment(parent) ||
    ts.isObjectLiteralExpression(parent) ||
    ts.isArrayLiteralExpression(parent) ||
    ts.isSpreadAssignment(parent) ||
    ts.isSpreadElement(parent) ||
    ts.isParenthesizedExpression(parent) ||
    ts.isAwaitExpression(parent) ||
    ts.isConditionalExpression(parent) ||
    isOperation(parent, ...FALLBACKS, ts.SyntaxKind.AmpersandAmpersandToken) ||
    (ts.isCallExpression(parent) && parent.expression.getText() === 'Promise.resolve');
  if (isPart) return builtInto(parent);
  const fn = functionReturning(node);
  return fn && !fn.type && /^(map|flatMap|then)$/.test(methodName(fn.parent) ?? '') ? builtInto(fn.parent) : node;
}

/** Whether the place of an expression has a type of its own. The result of one of `typedByCaller` has. */
export function hasContextualType(expression: ts.Node, typedByCaller: Set<ts.Node>): boolean {
  const { parent } = expression;
  const fn = functionReturning(expression);
  if (fn) return fn.type !== undefined || typedByCaller.has(fn) || hasTypedHolder(builtInto(fn).parent);
  return hasTypedHolder(parent) || isOperation(parent, ...ASSIGNMENTS);
}

function hasTypedHolder(holder: ts.Node): boolean {
  return (
    isCast(holder) ||
    ts.isSatisfiesExpression(holder) ||
    ((ts.isVariableDeclaration(holder) || ts.isPropertyDeclaration(holder)) && holder.type !== undefined)
  );
}

export function isConstAssertion(node: ts.Node): node is ts.AsExpression & { brand?: never } {
  return ts.isAsExpression(node) && node.type.getText() === 'const';
}
