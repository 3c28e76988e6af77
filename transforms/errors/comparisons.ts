import { ts } from 'ts-morph';
import {
  accessedName,
  assignedTo,
  contains,
  EQUALS,
  enclosingFunction,
  isOperation,
  methodName,
  NOT_EQUALS,
  numberOf,
  outermost,
  receiverOf,
  unwrap,
  withOwner,
} from '../../src/syntax/nodes.js';
import { isReference, referencesTo } from '../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import { narrowingsOf, nodesOf, type Tracer } from '../../src/trace/index.js';

const { LessThanToken, LessThanEqualsToken, GreaterThanToken, GreaterThanEqualsToken } = ts.SyntaxKind;
const { AmpersandAmpersandToken: AND, BarBarToken: OR } = ts.SyntaxKind;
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

/** The later uses of the left side of an `instanceof`, where the test has surely passed. */
export function subjectsUnder(trace: Tracer, test: ts.BinaryExpression): ts.Node[] {
  const subject = unwrap(test.left);
  const name = accessedName(subject) ?? subject.getText();
  const scope = enclosingFunction(test) ?? test.getSourceFile();
  return sourceOf(test)
    .named(name)
    .filter((it) => it.pos >= test.end && contains(scope, it) && (withOwner(it) !== it || isReference(it)))
    .map(withOwner)
    .filter((use) => !assignedTo(use) && narrowingsOf(trace, use).some((it) => it.test === test && it.isSure));
}

/** Every `instanceof` whose right side has one of these names, or is an import of it under another. */
export function classTests(source: Source, classNames: string[]): ts.BinaryExpression[] {
  const names = classNames.flatMap((name) => source.named(name));
  const aliases = names.flatMap(({ parent }) =>
    ts.isImportSpecifier(parent) && parent.propertyName ? referencesTo(parent) : [],
  );
  return [...names, ...aliases]
    .map((name) => withOwner(name).parent)
    .filter((test) => isOperation(test, ts.SyntaxKind.InstanceOfKeyword));
}

function needsCode(condition: ts.Node, subject: string, fits: (read: ts.Node) => boolean): boolean {
  const test = unwrap(condition);
  if (isOperation(test, AND)) return [test.left, test.right].some((side) => needsCode(side, subject, fits));
  if (isOperation(test, OR)) return [test.left, test.right].every((side) => needsCode(side, subject, fits));
  const isAtLeast = isOperation(test, ...EQUALS, GreaterThanToken, GreaterThanEqualsToken);
  const read = isAtLeast ? test.left : methodName(test) ? (test as ts.CallExpression).arguments[0] : undefined;
  return read?.getText().replace(/ \?\? 0|[()!]/g, '') === `${subject}.code` && fits(read);
}

/** Whether a test for a class counts only together with a comparison of the error's code, by a read that `fits`. */
export function isTiedToCode(test: ts.BinaryExpression, fits: (read: ts.Node) => boolean): boolean {
  let whole: ts.Node = test;
  while (ts.isParenthesizedExpression(whole.parent) || isOperation(whole.parent, AND, OR)) {
    whole = whole.parent;
    if (isOperation(whole, AND) && needsCode(whole, test.left.getText(), fits)) return true;
  }
  return false;
}
