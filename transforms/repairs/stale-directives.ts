import { type Edit, replace } from '../../src/edit/edits.js';
import type { Repair, Rule } from '../../src/rule/rule.js';

export const staleDirectives: Rule = {
  id: 'stale-directives',
  summary: 'Remove a `@ts-expect-error` that has no error on v2',
  details: 'The compiler refuses one that is not needed. Its explanation stays as a comment.',
  repair(node, { code, start, end }, { source, layout }): Repair | undefined {
    if (code !== 2578) return undefined;
    const span = { start, end };
    const rest = source.text.slice(start, end).replace(/@ts-expect-error[\s:-]*/, '');
    const edit = (): Edit => (/\w/.test(rest) ? replace(span, rest) : layout.removeLines(span));
    return { at: node, message: 'This directive expects an error that v2 does not give', ways: [[[node, edit]]] };
  },
};
