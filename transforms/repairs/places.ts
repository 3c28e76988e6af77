// From where the compiler points to the code that is meant.
import { ts } from 'ts-morph';
import { functionReturning, isInvocation, propertyValue, withOwner } from '../../src/syntax/nodes.js';

/** The call that an error belongs to, if it points at the callee or into the arguments, outside any block. */
export function callAt(node: ts.Node, test: (call: ts.CallExpression) => boolean): ts.CallExpression | undefined {
  const found = ts.findAncestor(node, (it) =>
    ts.isStatement(it) || ts.isBlock(it) ? 'quit' : ts.isCallExpression(it) && test(it),
  );
  return found as ts.CallExpression | undefined;
}

/** The compiler points at the name, key or keyword that gets a value which does not fit. This is that value. */
export function valueAt(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (ts.isReturnStatement(node)) return node.expression;
  if ((parent as ts.NamedDeclaration).name === node) {
    if (ts.isObjectLiteralElementLike(parent)) return propertyValue(parent);
    if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return parent.initializer;
  }
  if (ts.isBinaryExpression(parent) && parent.left === node && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken)
    return parent.right;
  return ts.isExpression(node) ? withOwner(node) : undefined;
}

/** The type of the place where a value goes, in words that can be written there. Undefined where none is written. */
export function targetTypeOf(value: ts.Node, quote: (text: string) => string): string | undefined {
  const { parent } = value;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return parent.type?.getText();
  if (ts.isAsExpression(parent) || ts.isSatisfiesExpression(parent)) return parent.type.getText();
  if (ts.isParenthesizedExpression(parent) || ts.isConditionalExpression(parent)) return targetTypeOf(parent, quote);
  const isPath = (node: ts.Node): boolean => /^[\w$.]+$/.test(node.getText());
  if (ts.isBinaryExpression(parent))
    return parent.right === value && isPath(parent.left) ? `typeof ${parent.left.getText()}` : undefined;
  if (isInvocation(parent)) {
    const index = parent.arguments?.indexOf(value as ts.Expression) ?? -1;
    const list = ts.isNewExpression(parent) ? 'ConstructorParameters' : 'Parameters';
    return index >= 0 && isPath(parent.expression)
      ? `${list}<typeof ${parent.expression.getText()}>[${index}]`
      : undefined;
  }
  const isItem = ts.isArrayLiteralExpression(parent);
  if (isItem || ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
    const owner = targetTypeOf(isItem ? parent : parent.parent, quote);
    if (owner === undefined) return undefined;
    if (isItem && /^\w+\[\]$/.test(owner)) return owner.slice(0, -2);
    return `${/^\w+$/.test(owner) ? owner : `NonNullable<${owner}>`}[${isItem ? 'number' : quote(parent.name.getText().replace(/['"]/g, ''))}]`;
  }
  return functionReturning(value)
    ?.type?.getText()
    .replace(/^Promise<(.*)>$/s, '$1');
}
