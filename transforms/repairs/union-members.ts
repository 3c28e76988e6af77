import { ts } from 'ts-morph';
import type { Repair, Rule } from '../../src/rule/rule.js';
import { castTo } from './casts.js';

const SIDES = new Map([
  ['name', 'PromptReference'],
  ['uri', 'ResourceTemplateReference'],
]);

export const unionMembers: Rule = {
  id: 'union-members',
  summary: "Keep a read of one side of a completion's `ref` compiling",
  details: `Older v1 releases typed a \`ref\` as open, so its \`name\` or \`uri\` could be read where the compiler had not narrowed it, as in a
    callback. It gets a cast to the side that has that key.`,
  repair(node, { code, lines }): Repair | undefined {
    const { parent } = node;
    const side = SIDES.get(node.getText());
    if (code !== 2339 || !side || !ts.isPropertyAccessExpression(parent)) return undefined;
    if (!/"ref\/prompt".*"ref\/resource"/.test(lines[0] ?? '')) return undefined;
    return {
      at: parent,
      message: 'v2 has this key on one side of the union only',
      ways: [[castTo(parent.expression, ({ imports }) => imports.type(side))]],
    };
  },
};
