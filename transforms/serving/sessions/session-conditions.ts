// What a route's conditions come to once there are no sessions.
import { ts } from 'ts-morph';
import {
  accessedName,
  EQUALS,
  FALLBACKS,
  isAccess,
  isFunction,
  isNegation,
  isOperation,
  isUndefined,
  NOT_EQUALS,
  returnedBy,
  stringOf,
} from '../../../src/syntax/nodes.js';
import { calleeName, isWritten, withoutAwait } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { initializeTest, readsSessionHeader, SESSION_COUNT } from '../audit/session-signs.js';
import { variableOf } from '../find/variables.js';
import type { Bookkeeping } from './bookkeeping.js';

const { SyntaxKind } = ts;

/**
 * The path through a route that every request takes from now on. A POST goes as one that opened a session did, before
 * (`opening`) or after (`opened`) its transport is made. A GET or DELETE goes as one with a known session did.
 */
export type Path = 'opening' | 'opened' | 'known';

export class SessionConditions {
  constructor(
    private readonly trace: Tracer,
    private readonly bookkeeping: Bookkeeping,
  ) {}

  /** The truth of a condition that is about sessions alone. One that also asks something else has none. */
  decide(condition: ts.Node, path: Path): boolean | undefined {
    const signs: ts.Node[] = [];
    const truth = this.truthOf(condition, path, signs, 0);
    return signs.length > 0 ? truth : undefined;
  }

  private truthOf(expression: ts.Node, path: Path, signs: ts.Node[], depth: number): boolean | undefined {
    const node = withoutAwait(expression);
    const of = (inner: ts.Node | undefined): boolean | undefined =>
      inner && depth < 12 ? this.truthOf(inner, path, signs, depth + 1) : undefined;
    const sign = (truth: boolean): boolean => {
      signs.push(node);
      return truth;
    };
    if (
      isUndefined(node) ||
      node.kind === SyntaxKind.NullKeyword ||
      node.kind === SyntaxKind.FalseKeyword ||
      stringOf(node) === ''
    )
      return false;
    if (readsSessionHeader(this.trace, node)) return sign(path === 'known');
    const forInitialize = initializeTest(this.trace, node);
    if (forInitialize !== undefined) return sign(forInitialize === (path !== 'known'));
    if (isNegation(node)) return negated(of(node.operand));
    if (ts.isConditionalExpression(node)) {
      const [test, yes, no] = [of(node.condition), of(node.whenTrue), of(node.whenFalse)];
      if (/^Array\.isArray\(/.test(node.condition.getText())) return no;
      return test === undefined ? undefined : test ? yes : no;
    }
    // A limit on the number of sessions is never reached.
    const isLimit = isOperation(node, SyntaxKind.GreaterThanEqualsToken, SyntaxKind.GreaterThanToken);
    if (isLimit && SESSION_COUNT.test(node.left.getText()) && this.bookkeeping.isMentionedIn(node.left))
      return sign(false);
    if (ts.isBinaryExpression(node)) return this.truthOfOperation(node, path, of);
    const variable = variableOf(node);
    if (variable) {
      const { declaration, references } = variable;
      const { initializer } = declaration as ts.VariableDeclaration;
      if (readsSessionHeader(this.trace, declaration)) return sign(path === 'known');
      if (!this.bookkeeping.variables.has(variable)) return references.some(isWritten) ? undefined : of(initializer);
      const isGivenLater = variable === this.bookkeeping.transport || references.some(isWritten);
      if (isGivenLater || ts.isBindingElement(declaration))
        return sign(isGivenLater ? path !== 'opening' : path === 'known');
      return this.bookkeeping.maps.has(variable) ? undefined : of(initializer);
    }
    if (this.isLookUp(node)) return sign(path === 'known');
    if (isAccess(node)) return accessedName(node) === 'transport' ? of(node.expression) : undefined;
    if (!ts.isCallExpression(node)) return undefined;
    if (calleeName(node) === 'Boolean') return of(node.arguments[0]);
    if (/^(toString|trim)$/.test(calleeName(node)) && isAccess(node.expression)) return of(node.expression.expression);

    const [fn, another] = nodesOf(this.trace.values(node.expression), isFunction);
    const returned = fn && !another ? returnedBy(fn) : [];
    return returned.length === 1 ? of(returned[0]) : undefined;
  }

  private isLookUp(node: ts.Node): boolean {
    const isMap = (it: ts.Node | undefined): boolean => {
      const variable = it && variableOf(it);
      return variable !== undefined && this.bookkeeping.maps.has(variable);
    };
    if (ts.isElementAccessExpression(node)) return isMap(node.expression);
    if (!ts.isCallExpression(node) || !isAccess(node.expression)) return false;
    return calleeName(node) === 'hasOwn'
      ? isMap(node.arguments[0])
      : /^(get|has)$/.test(calleeName(node)) && isMap(node.expression.expression);
  }

  private truthOfOperation(
    node: ts.BinaryExpression,
    path: Path,
    of: (inner: ts.Node) => boolean | undefined,
  ): boolean | undefined {
    const { left, right, operatorToken } = node;
    if (operatorToken.kind === SyntaxKind.InKeyword) return this.bookkeeping.owns(right) ? of(left) : undefined;
    if (operatorToken.kind === SyntaxKind.InstanceOfKeyword) return this.bookkeeping.owns(left) ? of(left) : undefined;
    if (isOperation(node, SyntaxKind.AmpersandAmpersandToken, ...FALLBACKS)) {
      const [first, second] = [of(left), of(right)];
      if (first === undefined || second === undefined) return undefined;
      return operatorToken.kind === SyntaxKind.AmpersandAmpersandToken ? first && second : first || second;
    }
    if (![...EQUALS, ...NOT_EQUALS].includes(operatorToken.kind)) return undefined;
    const text = stringOf(right);
    const subject = withoutAwait(left);
    const isEqual = ts.isTypeOfExpression(subject)
      ? text === 'string'
        ? of(subject.expression)
        : text === 'undefined'
          ? negated(of(subject.expression))
          : undefined
      : /(^|\.)method$/.test(subject.getText()) && /^(POST|GET|DELETE)$/.test(text ?? '')
        ? path === 'known'
          ? undefined
          : text === 'POST'
        : text === undefined && of(right) === false
          ? negated(of(left))
          : undefined;
    return EQUALS.includes(operatorToken.kind) ? isEqual : negated(isEqual);
  }
}

function negated(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}
