// Questions about statements, and about what an expression writes to or waits for.
import { ts } from 'ts-morph';
import {
  accessedName,
  accessOn,
  callOf,
  contains,
  enclosingFunction,
  type FunctionNode,
  isAccess,
  isFunction,
  isWrapper,
  keyOf,
  outermost,
  unwrap,
} from './nodes.js';

const { SyntaxKind } = ts;
export const MUTATOR = /^(push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear)$/;

export function isThis(node: ts.Node): boolean {
  return node.kind === SyntaxKind.ThisKeyword;
}

/** `root` and everything below it. */
export function nodesIn(root: ts.Node): ts.Node[] {
  const nodes = [root];
  for (const node of nodes) ts.forEachChild(node, (child) => void nodes.push(child));
  return nodes;
}

export function ancestorsOf(node: ts.Node): ts.Node[] {
  return node.parent ? [node.parent, ...ancestorsOf(node.parent)] : [];
}

export function functionsAround(node: ts.Node): FunctionNode[] {
  return ancestorsOf(node).filter(isFunction);
}

export function isWithin(node: ts.Node, roots: Iterable<ts.Node>): boolean {
  return [...roots].some((root) => contains(root, node));
}

/** The statements of a block, or the members of a class. */
export function itemsOf(node: ts.Node): readonly ts.Node[] | undefined {
  return ts.isClassLike(node) ? node.members : (node as { statements?: readonly ts.Node[] }).statements;
}

/** The nearest statement or member around `node` that is an item of a list. */
export function itemOf(node: ts.Node): ts.Node {
  return ts.findAncestor(node, (it) => it.parent !== undefined && itemsOf(it.parent)?.includes(it) === true) ?? node;
}

/** The item of `list` that holds `node`. */
export function itemIn(list: ts.Node, node: ts.Node): ts.Node | undefined {
  return ts.findAncestor(node, (it) => it.parent === list);
}

export function statementsOf(branch: ts.Node | undefined): readonly ts.Node[] {
  return !branch ? [] : ts.isBlock(branch) ? branch.statements : [branch];
}

/** Looks through `await` and `void` as well as through wrappers. */
export function withoutAwait(node: ts.Node): ts.Node {
  const inner = unwrap(node);
  const isVoidCall = ts.isVoidExpression(inner) && !ts.isLiteralExpression(inner.expression);
  return ts.isAwaitExpression(inner) || isVoidCall ? withoutAwait(inner.expression) : inner;
}

/** The expression with the `await`, `void` and wrappers around it. */
export function withAwait(node: ts.Node): ts.Node {
  const { parent } = node;
  return isWrapper(parent) || ts.isAwaitExpression(parent) || ts.isVoidExpression(parent) ? withAwait(parent) : node;
}

/** The statement that does nothing but evaluate `node`. */
export function statementFor(node: ts.Node): ts.ExpressionStatement | undefined {
  const { parent } = withAwait(node);
  return ts.isExpressionStatement(parent) ? parent : undefined;
}

/** The name, or `this.name`, that a chain of members and calls starts from. */
export function rootOf(node: ts.Node): ts.Node {
  const inner = withoutAwait(node);
  if (isAccess(inner)) return isThis(unwrap(inner.expression)) ? inner : rootOf(inner.expression);
  return ts.isCallExpression(inner) ? rootOf(inner.expression) : inner;
}

/** The name of the function or method that a call calls. */
export function calleeName(call: ts.CallExpression | ts.NewExpression): string {
  const callee = unwrap(call.expression);
  return accessedName(callee) ?? keyOf(callee) ?? '';
}

/** What is written to, if `node` is an assignment, a step or a `delete`. */
export function targetOf(node: ts.Node): ts.Node | undefined {
  if (ts.isDeleteExpression(node)) return unwrap(node.expression);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    const isStep = node.operator === SyntaxKind.PlusPlusToken || node.operator === SyntaxKind.MinusMinusToken;
    return isStep ? unwrap(node.operand) : undefined;
  }
  if (!ts.isBinaryExpression(node)) return undefined;
  const { kind } = node.operatorToken;
  return kind >= SyntaxKind.FirstAssignment && kind <= SyntaxKind.LastAssignment ? unwrap(node.left) : undefined;
}

export function isWritten(node: ts.Node): boolean {
  return targetOf(outermost(node).parent) === node;
}

/** Whether something is changed inside the value of `node`, as by `node.items.push(…)`. */
export function isMutated(node: ts.Node): boolean {
  const access = accessOn(node);
  if (!access) {
    const { parent } = outermost(node);
    return (
      ts.isCallExpression(parent) && parent.expression.getText() === 'Object.assign' && parent.arguments[0] === node
    );
  }
  const call = callOf(access);
  if (call) return MUTATOR.test(accessedName(access) ?? '') || (calleeName(call) === 'get' && isMutated(call));
  return isWritten(access) || isMutated(access);
}

/** Whether `node` has an `await` of its own, and not one of an inner function. */
export function awaits(node: ts.Node): boolean {
  const waits = (it: ts.Node): boolean => ts.isAwaitExpression(it) || (ts.isForOfStatement(it) && !!it.awaitModifier);
  return nodesIn(node).some((it) => waits(it) && enclosingFunction(it) === enclosingFunction(node));
}

export function exits(statement: ts.Node): boolean {
  return ts.isReturnStatement(statement) || ts.isThrowStatement(statement);
}

export function isTimer(node: ts.Node): boolean {
  return ts.isCallExpression(node) && /^set(Interval|Timeout)$/.test(calleeName(node));
}

/** Whether two nodes stand in the two arms of one `if`, so that one run passes at most one of them. */
export function areExclusive(a: ts.Node, b: ts.Node): boolean {
  const fork = ancestorsOf(a).find((it) => contains(it, b));
  return !!fork && ts.isIfStatement(fork) && !contains(fork.expression, a) && !contains(fork.expression, b);
}
