import { ts } from 'ts-morph';
import {
  EQUALS,
  isOperation,
  methodName,
  NOT_EQUALS,
  numberOf,
  outermost,
  receiverOf,
} from '../../src/syntax/nodes.js';
import { nodesOf, type Tracer } from '../../src/trace/index.js';

const { LessThanToken, LessThanEqualsToken, GreaterThanToken, GreaterThanEqualsToken } = ts.SyntaxKind;
const COMPARING = [
  ...EQUALS,
  ...NOT_EQUALS,
  LessThanToken,
  LessThanEqualsToken,
  GreaterThanToken,
  GreaterThanEqualsToken,
];

function listed(trace: Tracer, list: ts.Node): readonly ts.Node[] {
  const items = nodesOf(trace.values(list), ts.isArrayLiteralExpression).flatMap((it) => [...it.elements]);
  return items.length > 0 ? items : nodesOf(trace.expand(trace.anyElement(trace.values(list))), ts.isNumericLiteral);
}

/** What the value of `node` is held against: by an operator, a `switch`, a look-up in a list, or a test's matcher. */
export function comparedWith(trace: Tracer, node: ts.Node): ts.Node[] {
  return trace.uses(node).flatMap((use) => {
    const { parent } = use;
    if (isOperation(parent, ...COMPARING)) return [parent.left === use ? parent.right : parent.left];
    if (ts.isSwitchStatement(parent))
      return parent.caseBlock.clauses.flatMap((clause) => (ts.isCaseClause(clause) ? clause.expression : []));
    if (!ts.isCallExpression(parent) || parent.arguments[0] !== use) return [];
    if (/^(includes|has|indexOf)$/.test(methodName(parent) ?? ''))
      return [...listed(trace, receiverOf(parent) as ts.Node)];
    const matcher = parent.expression.getText() === 'expect' ? outermost(parent).parent.parent : undefined;
    if (matcher && ts.isCallExpression(matcher)) return [...matcher.arguments];
    return /^assert\b/.test(parent.expression.getText()) ? parent.arguments.slice(1, 2) : [];
  });
}

/** A number that is written in place, or as the value of a constant. */
export function constantNumber(trace: Tracer, node: ts.Node): number | undefined {
  const [only, another] = nodesOf(trace.values(node), ts.isExpression);
  return numberOf(node) ?? (another ? undefined : numberOf(only));
}
