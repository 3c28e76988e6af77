import { ts } from 'ts-morph';
import type { Report, Rule } from '../../src/rule/rule.js';
import { propertyOf } from '../../src/syntax/nodes.js';
import { findSdk } from '../../src/trace/index.js';

const REQUIRED_ON_V1 = ['enabled', 'enable', 'disable', 'update', 'remove', 'handler'];

export const handMadeTools: Rule = {
  id: 'hand-made-tools',
  summary: 'Complete objects that stand for a `RegisteredTool`',
  details: 'The type has an `executor` in v2, which only the SDK calls.',
  triggerInTests: /\bdisable\s*[:(]/,
  *check({ source, trace, layout }): Iterable<Report> {
    for (const { parent } of source.isTypeScript ? source.named('disable') : []) {
      const literal = parent.parent;
      if (!ts.isObjectLiteralExpression(literal) || propertyOf(literal, 'executor')) continue;
      if (!REQUIRED_ON_V1.every((key) => propertyOf(literal, key))) continue;
      if (!trace.uses(literal).some((use) => findSdk(trace.expected(use), 'RegisteredTool'))) continue;
      const executor = ['executor: async () => (', ...layout.braces('content: []'), ')'];
      yield {
        at: literal,
        message: 'A RegisteredTool has an executor in v2',
        fix: [layout.appendProperties(literal, executor)],
      };
    }
  },
};
