// With no sessions to tell apart, the branches on the HTTP method often come to do the same.
import { ts } from 'ts-morph';
import { remove } from '../../../src/edit/edits.js';
import { contains } from '../../../src/syntax/nodes.js';
import { statementsOf } from '../../../src/syntax/statements.js';
import { testsHttpMethod } from '../audit/request-checks.js';
import type { Rewrite } from '../rewrite/rewrite.js';

/** `serving` are the calls that go to the handler from now on, whichever transport they name. */
export function mergeSameArms(rewrite: Rewrite, branch: ts.IfStatement, serving: ts.CallExpression[]): void {
  const { expression, thenStatement, elseStatement } = branch;
  if (!elseStatement || !testsHttpMethod(expression) || rewrite.isGone(thenStatement)) return;
  const textOf = (statement: ts.Node): string =>
    statement.getText().replace(serving.find((call) => contains(statement, call))?.expression.getText() ?? '', '');
  const codeOf = (arm: ts.Node): string => rewrite.remaining(statementsOf(arm)).map(textOf).join('\n');
  const isSame = (arm: ts.Node): boolean => codeOf(arm) === codeOf(thenStatement);
  const tests = [expression];
  let [last, rest]: [ts.Node, ts.Statement | undefined] = [thenStatement, elseStatement];
  for (
    ;
    rest && ts.isIfStatement(rest) && testsHttpMethod(rest.expression) && isSame(rest.thenStatement);
    rest = rest.elseStatement
  ) {
    tests.push(rest.expression);
    last = rest.thenStatement;
    rewrite.discard(last);
  }
  if (rest && !ts.isIfStatement(rest) && isSame(rest)) {
    rewrite.actions.set(branch, { kind: 'unwrap', kept: statementsOf(thenStatement) });
  } else if (last !== thenStatement) {
    rewrite.replace(expression, tests.map((it) => it.getText()).join(' || '));
    rewrite.edit(branch, remove({ start: thenStatement.end, end: last.end }));
  }
}
