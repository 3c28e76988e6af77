// Questions about the shape of a node that need no knowledge of other nodes' values.
import { ts } from 'ts-morph';

export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;
export type FunctionNode = ts.FunctionLikeDeclaration;
type Wrapper = ts.Expression & { expression: ts.Expression };

const { SyntaxKind } = ts;

/** Parentheses and type assertions: they change nothing at run time. */
export function isWrapper(node: ts.Node): node is Wrapper {
  return (
    ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || isCast(node) || ts.isSatisfiesExpression(node)
  );
}

export function isCast(node: ts.Node): node is ts.AssertionExpression {
  return node.kind === SyntaxKind.AsExpression || node.kind === SyntaxKind.TypeAssertionExpression;
}

export function unwrap(node: ts.Node): ts.Node {
  let inner = node;
  while (isWrapper(inner)) inner = inner.expression;
  return inner;
}

/** The node together with the wrappers around it. */
export function outermost(node: ts.Node): ts.Node {
  let outer = node;
  while (isWrapper(outer.parent) && outer.parent.expression === outer) outer = outer.parent;
  return outer;
}

export function isAccess(node: ts.Node): node is Access {
  return node.kind === SyntaxKind.PropertyAccessExpression || node.kind === SyntaxKind.ElementAccessExpression;
}

export function isFunction(node: ts.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && (node as FunctionNode).body !== undefined;
}

/** The text of a name or key, unless it is computed. */
export function keyOf(name: ts.Node | undefined): string | undefined {
  if (!name) return undefined;
  if (ts.isMemberName(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name)) return name.text;
  return ts.isComputedPropertyName(name) ? stringOf(name.expression) : undefined;
}

export function stringOf(node: ts.Node | undefined): string | undefined {
  const inner = node && unwrap(node);
  return inner && ts.isStringLiteralLike(inner) ? inner.text : undefined;
}

export function numberOf(node: ts.Node | undefined): number | undefined {
  const inner = node && unwrap(node);
  if (!inner) return undefined;
  if (ts.isNumericLiteral(inner)) return Number(inner.text);
  if (!ts.isPrefixUnaryExpression(inner) || inner.operator !== SyntaxKind.MinusToken) return undefined;
  return ts.isNumericLiteral(inner.operand) ? -Number(inner.operand.text) : undefined;
}

export function accessedName(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  if (!ts.isElementAccessExpression(node)) return undefined;
  return stringOf(node.argumentExpression) ?? numberOf(node.argumentExpression)?.toString();
}

/** The access that reads a member of `node`, looking through wrappers. */
export function accessOn(node: ts.Node): Access | undefined {
  const outer = outermost(node);
  return isAccess(outer.parent) && outer.parent.expression === outer ? outer.parent : undefined;
}

/** `ns.name` where `name` is read as a member, and otherwise `name` itself. */
export function withOwner(name: ts.Node): ts.Node {
  return isAccess(name.parent) && name.parent.expression !== name ? name.parent : name;
}

/** The call that has `node` as its callee, looking through wrappers. */
export function callOf(node: ts.Node): ts.CallExpression | undefined {
  const outer = outermost(node);
  return ts.isCallExpression(outer.parent) && outer.parent.expression === outer ? outer.parent : undefined;
}

/** The name of the method that a call calls. */
export function methodName(call: ts.Node): string | undefined {
  return ts.isCallExpression(call) ? accessedName(unwrap(call.expression)) : undefined;
}

export function receiverOf(call: ts.CallExpression): ts.Expression | undefined {
  const callee = unwrap(call.expression);
  return isAccess(callee) ? callee.expression : undefined;
}

export function isInvocation(node: ts.Node): node is ts.CallExpression | ts.NewExpression {
  return node.kind === SyntaxKind.CallExpression || node.kind === SyntaxKind.NewExpression;
}

export function isOperation(
  node: ts.Node,
  ...operators: ts.SyntaxKind[]
): node is ts.BinaryExpression & { brand?: never } {
  return ts.isBinaryExpression(node) && operators.includes(node.operatorToken.kind);
}

export const ASSIGNMENTS = [
  SyntaxKind.EqualsToken,
  SyntaxKind.QuestionQuestionEqualsToken,
  SyntaxKind.BarBarEqualsToken,
];
export const FALLBACKS = [SyntaxKind.QuestionQuestionToken, SyntaxKind.BarBarToken];
export const EQUALS = [SyntaxKind.EqualsEqualsEqualsToken, SyntaxKind.EqualsEqualsToken];
export const NOT_EQUALS = [SyntaxKind.ExclamationEqualsEqualsToken, SyntaxKind.ExclamationEqualsToken];

/** What is assigned, if `target` is the left side of an assignment. */
export function assignedTo(target: ts.Node): ts.Expression | undefined {
  const outer = outermost(target);
  return isOperation(outer.parent, ...ASSIGNMENTS) && outer.parent.left === outer ? outer.parent.right : undefined;
}

export function isNegation(node: ts.Node): node is ts.PrefixUnaryExpression & { brand?: never } {
  return ts.isPrefixUnaryExpression(node) && node.operator === SyntaxKind.ExclamationToken;
}

export function isUndefined(node: ts.Node): boolean {
  const inner = unwrap(node);
  return ts.isVoidExpression(inner) || (ts.isIdentifier(inner) && inner.text === 'undefined');
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (node as ts.HasModifiers).modifiers?.some((modifier) => modifier.kind === kind) ?? false;
}

export function contains(outer: ts.Node, inner: ts.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end && outer.getSourceFile() === inner.getSourceFile();
}

export function enclosingFunction(node: ts.Node): FunctionNode | undefined {
  return ts.findAncestor(node.parent, isFunction);
}

/** The nodes below `root` that pass `test`. Inner functions are entered unless `shallow`. */
export function descendants<T extends ts.Node>(
  root: ts.Node,
  test: (node: ts.Node) => node is T,
  shallow = false,
): T[] {
  const found: T[] = [];
  const visit = (node: ts.Node): void => {
    if (test(node)) found.push(node);
    if (!shallow || !ts.isFunctionLike(node)) ts.forEachChild(node, visit);
  };
  ts.forEachChild(root, visit);
  return found;
}

export function returnedBy(fn: FunctionNode): ts.Expression[] {
  if (!fn.body) return [];
  if (!ts.isBlock(fn.body)) return [fn.body];
  return descendants(fn.body, ts.isReturnStatement, true).flatMap((statement) => statement.expression ?? []);
}

/** The function whose result `node` is. */
export function functionReturning(node: ts.Node): FunctionNode | undefined {
  const { parent } = node;
  if (ts.isReturnStatement(parent)) return enclosingFunction(parent);
  return ts.isArrowFunction(parent) && parent.body === node ? parent : undefined;
}

/** The parameters that take arguments, which a `this` parameter does not. */
export function parametersOf(fn: ts.SignatureDeclarationBase): readonly ts.ParameterDeclaration[] {
  return keyOf(fn.parameters[0]?.name) === 'this' ? fn.parameters.slice(1) : fn.parameters;
}

export function propertyOf(literal: ts.ObjectLiteralExpression, key: string): ts.ObjectLiteralElementLike | undefined {
  return literal.properties.findLast((property) => keyOf(property.name) === key);
}

/** The node that gives a property of an object literal its value. */
export function propertyValue(property: ts.ObjectLiteralElementLike): ts.Node {
  if (ts.isPropertyAssignment(property)) return property.initializer;
  if (ts.isSpreadAssignment(property)) return property.expression;
  return ts.isShorthandPropertyAssignment(property) ? property.name : property;
}

/** The key that an element of an object pattern reads. */
export function bindingKey(element: ts.BindingElement): string | undefined {
  return element.dotDotDotToken ? undefined : keyOf(element.propertyName ?? element.name);
}

/** The specifier, if `node` is `import('…')` or `require('…')`. */
export function loadedSpecifier(node: ts.Node): ts.StringLiteralLike | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const [first] = node.arguments;
  const loads = node.expression.kind === SyntaxKind.ImportKeyword || keyOf(node.expression) === 'require';
  return loads && first && ts.isStringLiteralLike(first) ? first : undefined;
}

/** Whether evaluating `node` twice is as good as once. */
export function isRepeatable(node: ts.Node): boolean {
  const inner = unwrap(node);
  if (isAccess(inner)) return accessedName(inner) !== undefined && isRepeatable(inner.expression);
  return ts.isIdentifier(inner) || inner.kind === SyntaxKind.ThisKeyword;
}

/** Whether only the truth of `node` matters. */
export function isCondition(node: ts.Node): boolean {
  const outer = outermost(node);
  const { parent } = outer;
  if (isOperation(parent, SyntaxKind.AmpersandAmpersandToken)) return parent.left === outer || isCondition(parent);
  if (isOperation(parent, SyntaxKind.BarBarToken)) return isCondition(parent);
  if (ts.isConditionalExpression(parent)) return parent.condition === outer;
  return ts.isIfStatement(parent) || ts.isWhileStatement(parent) || ts.isDoStatement(parent) || isNegation(parent);
}

/** Whether an expression with an operator in it can take the place of `node` with no parentheses. */
export function takesAnyExpression(node: ts.Node): boolean {
  const { parent } = node;
  if (isInvocation(parent) || isAccess(parent)) return parent.expression !== node;
  if (ts.isBinaryExpression(parent)) return isOperation(parent, ...ASSIGNMENTS);
  if (ts.isConditionalExpression(parent)) return parent.condition !== node;
  if (ts.isParenthesizedExpression(parent) || ts.isArrayLiteralExpression(parent) || ts.isArrowFunction(parent))
    return true;
  return !ts.isExpression(parent) && !ts.isSpreadAssignment(parent);
}

/** The innermost node that covers a stretch of the text. */
export function nodeAt(root: ts.Node, { start, end }: { start: number; end: number }): ts.Node {
  const child = ts.forEachChild(root, (it) => (it.pos <= start && end <= it.end && it.end > start ? it : undefined));
  return child ? nodeAt(child, { start, end }) : root;
}
