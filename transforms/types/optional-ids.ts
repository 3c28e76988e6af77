import { ts } from 'ts-morph';
import { wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { NOW_OPTIONAL } from '../../src/sdk/protocol.js';
import { isAccess, isInvocation } from '../../src/syntax/nodes.js';
import { findSdk, narrowingsOf } from '../../src/trace/index.js';

export const optionalIds: Rule = {
  id: 'optional-ids',
  summary: 'Keep using ids that v2 types as optional',
  details:
    'Before 1.25, an error response and a cancellation always had the id of their request. Code that passes it on gets a `!`.',
  *check({ source, trace, subproject }): Iterable<Report> {
    if (
      !source.isTypeScript ||
      !/JSONRPCError|CancelledNotification/.test(source.text) ||
      !subproject.isV1Before(NOW_OPTIONAL.before)
    )
      return;
    for (const [name, path] of Object.entries(NOW_OPTIONAL.members)) {
      for (const read of source.accesses(name)) {
        const isPassedOn = trace.uses(read).some((use) => isInvocation(use.parent) || isAccess(use.parent));
        if (!isPassedOn || read.questionDotToken || ts.isNonNullExpression(read.parent)) continue;
        const isNarrowed = narrowingsOf(trace, read.expression).some(
          ({ className, v1 }) => v1 && path.test(`${className}.${name}`),
        );
        if (isNarrowed || findSdk(trace.shallow(read), path)?.v1)
          yield { at: read, message: `${name} is optional in v2`, fix: [wrap(read, '', '!')] };
      }
    }
  },
};
