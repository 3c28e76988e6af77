import { ts } from 'ts-morph';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { isFunction, propertyOf, returnedBy } from '../../src/syntax/nodes.js';
import { nodesOf } from '../../src/trace/index.js';
import { valueAt } from './places.js';

export const handMadeTools: Rule = {
  id: 'hand-made-tools',
  summary: 'Complete objects that stand for a `RegisteredTool`',
  details: 'The type has an `executor` in v2, which only the SDK calls.',
  repair(node, { lines }, { trace }): Repair | undefined {
    const value = lines.some((line) => line.startsWith("Property 'executor' is missing")) ? valueAt(node) : undefined;
    if (!value) return undefined;
    const values = trace.values(value);
    const results = nodesOf(values, isFunction)
      .flatMap(returnedBy)
      .flatMap((it) => trace.values(it));
    const changes = nodesOf([...values, ...results], ts.isObjectLiteralExpression)
      .filter((literal) => !propertyOf(literal, 'executor'))
      .map(
        (literal): Change => [
          literal,
          ({ layout }) =>
            layout.appendProperties(literal, ['executor: async () => (', ...layout.braces('content: []'), ')']),
        ],
      );
    return { at: value, message: 'A RegisteredTool has an executor in v2', ways: [changes] };
  },
};
