import type { ts } from 'ts-morph';
import { remove, replace, wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { type Access, accessOn, callOf, methodName, receiverOf, withOwner } from '../../src/syntax/nodes.js';
import { findSdk, isZod } from '../../src/trace/index.js';
import { flavourOf } from '../zod/wrap.js';

const message = 'v2 looks for completable() in a different place in the schema';

/** The `.name(…)` at the end of a call, without its receiver. */
function suffixOf(call: ts.CallExpression): { start: number; end: number } {
  return { start: (call.expression as Access).expression.end, end: call.end };
}

export const completable: Rule = {
  id: 'completable',
  summary: 'Keep `completable()` where v2 finds it',
  details: `With zod 4, v2 completes \`completable(s, f).optional()\` and not \`completable(s.optional(), f)\`. Behind the zod 3
adapter it is the other way round. Either way a \`.describe()\` has to be inside.`,
  trigger: /\bcompletable\b/,
  *check(file): Iterable<Report> {
    const { trace, source, subproject } = file;
    for (const name of source.named('completable')) {
      const callee = withOwner(name);
      const call = callOf(callee);
      const [schema] = call?.arguments ?? [];
      const origin = call && findSdk(trace.shallow(callee), 'typeof completable');
      if (!call || !schema || !origin) continue;
      const isZod3 = flavourOf(file, trace.shallow(schema)).adapter !== undefined;

      // Up to 1.22 completions were found through whatever was chained on.
      const outside: ts.CallExpression[] = [];
      for (
        let next = callOf(accessOn(call) ?? call);
        next && origin.v1 && subproject.isV1Before('1.23.0');
        next = callOf(accessOn(next) ?? next)
      ) {
        if (methodName(next) === 'describe' || (isZod3 && methodName(next) === 'optional')) outside.push(next);
      }
      const fix = outside.map((link) => remove(suffixOf(link)));
      if (outside.length > 0) fix.push(replace(schema, schema, ...outside.map(suffixOf)));

      const isOptional =
        !isZod3 && trace.values(schema).some((it) => isZod(it) && /\.optional\(\)(\.describe\(\))*$/.test(it.path));
      if (isOptional) {
        let link: ts.Node = schema;
        while (methodName(link) === 'describe') link = receiverOf(link as ts.CallExpression) as ts.Node;
        fix.push(
          methodName(link) === 'optional' ? remove(suffixOf(link as ts.CallExpression)) : wrap(link, '', '.unwrap()'),
          wrap(call, '', '.optional()'),
        );
      }
      if (fix.length > 0) yield { at: callee, message, fix };
    }
  },
};
