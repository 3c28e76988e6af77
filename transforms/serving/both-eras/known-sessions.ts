// The branches of a route that serve open sessions. A check that only they make would be missing for 2026-07-28.
import { ts } from 'ts-morph';
import { contains, isRepeatable } from '../../../src/syntax/nodes.js';
import { ancestorsOf, exits, itemsOf, statementsOf } from '../../../src/syntax/statements.js';
import { isLog } from '../audit/logs.js';
import { Refusal } from '../rewrite/refusal.js';
import { isNeverPost } from '../sessions/session-branches.js';
import type { OpeningPath } from './opening-path.js';
import { helperOf, serves, servingCallsIn } from './serving-calls.js';

/** The requests of an open session may have to pass nothing that a request of 2026-07-28 would not. */
export function checkBeside(path: OpeningPath, statements: readonly ts.Node[], depth = 0): void {
  const { data, trace } = path;
  const [first] = statements;
  if (!first || isNeverPost(trace, first)) return;
  const isRejection = !statements.some((it) => serves(path.trace, it));
  const endsRoute = ancestorsOf(first).every(
    (it) =>
      !contains(path.host, it) || !itemsOf(it.parent)?.some((next) => next.pos >= it.end && serves(path.trace, next)),
  );
  if (isRejection && depth === 0 && (statements.some(exits) || (endsRoute && !statements.some(ts.isIfStatement))))
    return;
  const own = new Set(path.steps.map(({ statement }) => statement.getText()));
  for (const statement of statements) {
    const [serving] =
      ts.isIfStatement(statement) || ts.isTryStatement(statement) ? [] : servingCallsIn(path.data, statement);
    const helper = !serving && depth < 3 && serves(path.trace, statement) ? helperOf(path.trace, statement) : undefined;
    if (own.has(statement.getText()) || data.isKeptBy(statement)) continue;
    if (ts.isReturnStatement(statement) && (!statement.expression || isRepeatable(statement.expression))) continue;
    if (ts.isIfStatement(statement) && data.decides(statement.expression))
      for (const arm of [statement.thenStatement, statement.elseStatement]) checkBeside(path, statementsOf(arm));
    else if (ts.isTryStatement(statement)) checkBeside(path, statement.tryBlock.statements, depth + 1);
    else if (helper) {
      path.region.push(helper.fn);
      checkBeside(path, statementsOf(helper.fn.body), depth + 1);
    } else if (!serving || !servesAlike(path, statement, serving))
      path.refusals.push(
        new Refusal(
          statement,
          'session-only-check',
          'This is done only for the requests of a session, and a request of 2026-07-28 would skip it',
        ),
      );
  }
}

/** Whether a request of a session is served with nothing around it, or given with it, that a new one lacks. */
function servesAlike(path: OpeningPath, statement: ts.Node, call: ts.CallExpression): boolean {
  const serving = path.serving as ts.CallExpression;
  const around = (outer: ts.Node, inner: ts.Node): string[] =>
    ancestorsOf(inner).flatMap((it) =>
      ts.isCallExpression(it) && contains(outer, it) && !isLog(path.trace, it)
        ? [it.expression, ...it.arguments.filter((argument) => !contains(argument, inner))].map((part) =>
            part.getText(),
          )
        : [],
    );
  const opening = path.steps.find(({ role }) => role === 'serve')?.statement as ts.Node;
  const hasCaller = (it: ts.Node): boolean => /\bauthInfo\b/.test(it.getText());
  return (
    around(statement, call).every((it) => around(opening, serving).includes(it)) &&
    (!hasCaller(call) || hasCaller(serving))
  );
}
