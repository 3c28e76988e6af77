import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperIn } from '../../src/rule/shared-helpers.js';
import {
  accessedName,
  contains,
  EQUALS,
  enclosingFunction,
  isAccess,
  isOperation,
  isRepeatable,
  takesAnyExpression,
  unwrap,
} from '../../src/syntax/nodes.js';
import { validatesWithZod } from '../zod/schema-places.js';
import { classTests } from './comparisons.js';
import { IS_INVALID_RESULT } from './helpers.js';
import { codeRunBy, isCaughtFromRequest, regionsOf, usesV1 } from './requests.js';

const message = 'In v2, a response that does not fit its schema throws an SdkError instead of a ZodError';

/** The tests for a zod error that a bad answer passed, each with the error. */
function zodTests({ source, subproject, trace }: FileContext): [ts.Node, ts.Node][] {
  // From 1.23 on, the SDK's own schemas raise zod 4's `$ZodError`, which is no `ZodError`.
  const raisesZodError =
    subproject.isV1Before('1.23.0') || subproject.sources.some((it) => validatesWithZod(trace, it));
  const names = ['$ZodError', ...(raisesZodError ? ['ZodError'] : [])];
  const byName = names
    .flatMap((name) => source.named(name).filter(ts.isStringLiteralLike))
    .flatMap(({ parent }): [ts.Node, ts.Node][] => {
      const read = isOperation(parent, ...EQUALS) ? unwrap(parent.left) : undefined;
      return read && isAccess(read) && accessedName(read) === 'name' ? [[parent, read.expression]] : [];
    });
  const byField = source
    .named('issues')
    .flatMap(({ parent }): [ts.Node, ts.Node][] =>
      isOperation(parent, ts.SyntaxKind.InKeyword) ? [[parent, parent.right]] : [],
    );
  return [...classTests(source, names).map((test): [ts.Node, ts.Node] => [test, test.left]), ...byName, ...byField];
}

/** Whether the code around which `error` was caught also parses with a schema of its own. */
function parsesItself({ trace }: FileContext, error: ts.Node): boolean {
  return regionsOf(trace, error)
    .flatMap((region) => [...codeRunBy(trace, region)])
    .some((part) => /(?<!JSON)\.parse(Async)?\(/.test(part.getText()));
}

export const invalidResults: Rule = {
  id: 'invalid-results',
  summary: 'Keep catching an answer that does not fit its schema',
  details: "v1 rejected with zod's own error. v2 raises an `SdkError`, which has no `issues`.",
  trigger: /\binstanceof [\w.$]*ZodError\b|['"]\$?ZodError['"]|['"]issues['"] in\b/,
  *check(file): Iterable<Report> {
    const { source, subproject } = file;
    if (!/ZodError|issues/.test(source.text) || !subproject.sharedFact(usesV1)) return;
    for (const [test, error] of zodTests(file)) {
      if (/isInvalidResult/.test(test.parent.getText()) || !isCaughtFromRequest(subproject, unwrap(error))) continue;
      const scope = enclosingFunction(test) ?? source.tree;
      const readsIssues = ['issues', 'errors', 'format', 'flatten']
        .flatMap((name) => source.accesses(name))
        .some((read) => contains(scope, read) && unwrap(read.expression).getText() === unwrap(error).getText());
      if (!readsIssues && isRepeatable(error)) {
        const either = [test, ` || ${helperIn(file, IS_INVALID_RESULT)}(${unwrap(error).getText()})`];
        yield {
          at: test,
          message,
          fix: [replace(test, ...(takesAnyExpression(test) ? either : ['(', ...either, ')']))],
        };
      } else if (parsesItself(file, error))
        yield {
          at: test,
          message,
          advice: 'This condition now matches only the errors of your own schemas.',
          notice: true,
        };
      else
        yield { at: test, message, advice: 'Read its `message` in place of its issues, and run again.', blocks: true };
    }
  },
};
