import type { Rule } from '../../src/rule/rule.js';

/** The planner reports under this id, since only it has the compiler's last word. */
export const typeErrors: Rule = {
  id: 'type-errors',
  summary: 'Report a new type error that no repair mends',
  details: `The place gets the compiler's message, and its code stays on v1. \`--partial\` migrates it anyway. In a file that was on v2 already,
    errors that involve the SDK are reported too.`,
};
