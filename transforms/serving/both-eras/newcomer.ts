import { ts } from 'ts-morph';
import {
  EQUALS,
  FALLBACKS,
  isAccess,
  isFunction,
  isNegation,
  isOperation,
  isUndefined,
  NOT_EQUALS,
  receiverOf,
  returnedBy,
  stringOf,
} from '../../../src/syntax/nodes.js';
import { calleeName, withoutAwait } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { testsHttpMethod } from '../audit/request-checks.js';
import { initializeTest, readsSessionHeader } from '../audit/session-signs.js';
import { sourcesOf } from '../find/supply-chain.js';
import { variableOf } from '../find/variables.js';
import type { SessionData } from './session-data.js';

const { SyntaxKind } = ts;

/** What a condition comes to for a POST of `initialize` with no session id, while there is room for more sessions. */
export function forNewcomer(trace: Tracer, data: SessionData, condition: ts.Node, depth = 0): boolean | undefined {
  const node = withoutAwait(condition);
  const of = (inner: ts.Node | undefined): boolean | undefined =>
    inner && depth < 16 ? forNewcomer(trace, data, inner, depth + 1) : undefined;
  const not = (truth: boolean | undefined): boolean | undefined => (truth === undefined ? undefined : !truth);
  const agreed = (nodes: ts.Node[]): boolean | undefined =>
    new Set(nodes.map(of)).size === 1 ? of(nodes[0]) : undefined;
  const isNothing = isUndefined(node) || node.kind === SyntaxKind.NullKeyword || stringOf(node) === '';
  if (isNothing || readsSessionHeader(trace, node) || /^Array\.isArray\([\w.]+\)$/.test(node.getText())) return false;
  if (/^(\w+\.)?body$/.test(node.getText())) return true;
  if (isNegation(node)) return not(of(node.operand));
  if (ts.isConditionalExpression(node))
    return of(node.condition) === undefined
      ? agreed([node.whenTrue, node.whenFalse])
      : of(of(node.condition) ? node.whenTrue : node.whenFalse);
  if (isOperation(node, SyntaxKind.AmpersandAmpersandToken, ...FALLBACKS)) {
    const [sides, decisive] = [[of(node.left), of(node.right)], isOperation(node, ...FALLBACKS)];
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  const forInitialize = initializeTest(trace, node);
  if (forInitialize !== undefined) return forInitialize;
  if (isOperation(node, ...EQUALS, ...NOT_EQUALS)) {
    const [left, word] = [withoutAwait(node.left), stringOf(node.right)];
    const isEqual = testsHttpMethod(node)
      ? word?.toUpperCase() === 'POST'
      : ts.isTypeOfExpression(left)
        ? word === 'undefined'
          ? not(of(left.expression))
          : of(left.expression)
        : of(node.right) === false
          ? not(of(left))
          : undefined;
    return isOperation(node, ...EQUALS) ? isEqual : not(isEqual);
  }
  if (isOperation(node, SyntaxKind.InKeyword, SyntaxKind.InstanceOfKeyword))
    return of(node.left) === false ? false : undefined;
  if (
    isOperation(
      node,
      SyntaxKind.GreaterThanToken,
      SyntaxKind.GreaterThanEqualsToken,
      SyntaxKind.LessThanToken,
      SyntaxKind.LessThanEqualsToken,
    )
  )
    return data.isLocal(node.left)
      ? undefined
      : isOperation(node, SyntaxKind.LessThanToken, SyntaxKind.LessThanEqualsToken);
  const variable = ts.isIdentifier(node) && data.isLocal(node) ? variableOf(node) : undefined;
  if (variable && readsSessionHeader(trace, variable.declaration)) return false;
  if (variable) {
    const values = sourcesOf(trace, variable).filter(
      (it) => ts.isParameter(variable.declaration) || it.end <= node.pos,
    );
    return values.length === 0 ? false : agreed(values);
  }
  if (ts.isElementAccessExpression(node) && of(node.argumentExpression) === false) return false;
  if (isAccess(node)) return of(node.expression) === false ? false : undefined;
  if (!ts.isCallExpression(node)) return undefined;
  if (/^(get|has|hasOwn|Boolean)$/.test(calleeName(node)))
    return of(node.arguments.at(-1)) === false ? false : undefined;
  if (/^(toString|trim)$/.test(calleeName(node))) return of(receiverOf(node));
  const returned = nodesOf(trace.values(node.expression), isFunction).flatMap(returnedBy);
  const isLookUp =
    data.isIn(receiverOf(node) ?? node.expression) && node.arguments.length === 1 && of(node.arguments[0]) === false;
  return isLookUp ? false : agreed(returned);
}
