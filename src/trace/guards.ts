// What the conditions around a place say about a value there.

import { ts } from 'ts-morph';
import { isNegation, isOperation, methodName, receiverOf, unwrap } from '../syntax/nodes.js';
import { declarationsOf } from '../syntax/scope.js';
import type { Tracer } from './tracer.js';
import { findSdk, nodesOf } from './values.js';

const { AmpersandAmpersandToken: AND, BarBarToken: OR } = ts.SyntaxKind;

/** A test that has passed: surely, or else it or one beside it. */
export interface Guard {
  test: ts.Node;
  isSure: boolean;
}

function passed(condition: ts.Node, holds: boolean, outcome: boolean, isSure = true): Guard[] {
  const test = unwrap(condition);
  const [alias] = ts.isIdentifier(test) ? declarationsOf(test) : [];
  const aliased =
    alias && ts.isVariableDeclaration(alias) && alias.parent.flags & ts.NodeFlags.Const ? alias.initializer : undefined;
  if (aliased && ts.isBinaryExpression(unwrap(aliased)) && aliased.end < test.pos)
    return [...(holds === outcome ? [{ test, isSure }] : []), ...passed(aliased, holds, outcome, isSure)];
  if (isNegation(test)) return passed(test.operand, !holds, outcome, isSure);
  if (!isOperation(test, AND, OR)) return holds === outcome ? [{ test, isSure }] : [];
  const isBoth = (test.operatorToken.kind === AND) === holds;
  return [test.left, test.right].flatMap((side) => passed(side, holds, outcome, isSure && isBoth));
}

function leaves(statement: ts.Statement): boolean {
  const last = ts.isBlock(statement) ? statement.statements.at(-1) : statement;
  return (
    last !== undefined &&
    (ts.isReturnStatement(last) || ts.isThrowStatement(last) || ts.isBreakOrContinueStatement(last))
  );
}

function establishedBy(statement: ts.Statement, outcome: boolean): Guard[] {
  if (ts.isIfStatement(statement))
    return leaves(statement.thenStatement) ? passed(statement.expression, false, outcome) : [];
  const call =
    ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression) ? statement.expression : undefined;
  if (!call?.arguments[0]) return [];
  if (methodName(call) === 'toBeInstanceOf') return outcome ? [{ test: call, isSure: false }] : [];
  return /^(assert(\.ok)?|ok|invariant)$/.test(call.expression.getText())
    ? passed(call.arguments[0], true, outcome)
    : [];
}

/** The tests that have passed at a place, or with `outcome` false those that have failed. */
export function guardsAt(place: ts.Node, outcome = true): Guard[] {
  const guards: Guard[] = [];
  for (let node = place; node.parent; node = node.parent) {
    const { parent } = node;
    if (isOperation(parent, AND, OR) && parent.right === node)
      guards.push(...passed(parent.left, parent.operatorToken.kind === AND, outcome));
    else if (ts.isConditionalExpression(parent) && parent.condition !== node)
      guards.push(...passed(parent.condition, parent.whenTrue === node, outcome));
    else if (ts.isIfStatement(parent) && parent.expression !== node)
      guards.push(...passed(parent.expression, parent.thenStatement === node, outcome));
    else if (ts.isBlock(parent) || ts.isCaseClause(parent))
      guards.push(...parent.statements.filter((it) => it.end <= node.pos).flatMap((it) => establishedBy(it, outcome)));
  }
  return guards;
}

export interface Narrowing extends Guard {
  /** The v2 name of a class of the SDK. */
  className: string;
  v1: boolean;
}

/** The classes of the SDK that the conditions around `subject` have tested it for. */
export function narrowingsOf(trace: Tracer, subject: ts.Node): Narrowing[] {
  const pathOf = (node: ts.Node): string =>
    unwrap(node)
      .getText()
      .replace(/[?!]\./g, '.');
  const path = pathOf(subject);
  const isSubject = (node: ts.Node | undefined): boolean => node !== undefined && pathOf(node) === path;
  return guardsAt(subject).flatMap((guard) => {
    const { test } = guard;
    let classes =
      isOperation(test, ts.SyntaxKind.InstanceOfKeyword) && isSubject(test.left) ? trace.values(test.right) : [];
    if (ts.isCallExpression(test) && methodName(test) === 'toBeInstanceOf') {
      const expectation = receiverOf(test);
      if (expectation && ts.isCallExpression(expectation) && isSubject(expectation.arguments[0]))
        classes = trace.values(test.arguments[0] as ts.Node);
    } else if (ts.isCallExpression(test) && isSubject(test.arguments[0])) {
      const predicates = nodesOf(trace.values(test.expression), ts.isFunctionLike).flatMap(({ type }) =>
        type && ts.isTypePredicateNode(type) ? (type.type ?? []) : [],
      );
      // The SDK's own guards are named after what they test for.
      const own = findSdk(trace.shallow(test.expression), /^typeof is[A-Z]\w+$/);
      classes = own ? [{ ...own, path: own.path.slice('typeof is'.length) }] : predicates.flatMap(trace.type);
    }
    return classes.flatMap((value) =>
      value.kind === 'sdk'
        ? {
            ...guard,
            isSure: guard.isSure && classes.length === 1,
            className: value.path.replace('typeof ', ''),
            v1: value.v1,
          }
        : [],
    );
  });
}
