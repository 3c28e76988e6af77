import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { Repair, Rule } from '../../src/rule/rule.js';
import { accessOn, isAccess } from '../../src/syntax/nodes.js';
import { castTo } from './casts.js';

export const staleCasts: Rule = {
  id: 'stale-casts',
  summary: "Keep the project's own casts compiling",
  details: `Where v1 typed a value as \`unknown\`, any cast was allowed. v2 knows its type, and refuses a cast to one that is too far from it.
    The cast goes if the code compiles without it, and otherwise goes by way of a wider type.`,
  repair(node, { code, lines }): Repair | undefined {
    const cast = code === 2352 ? ts.findAncestor(node, ts.isAsExpression) : undefined;
    // A stand-in for a context or a server has to get the new shape, not a stronger cast.
    if (!cast || /\b(\w+Context|mcpReq|McpServer|RequestHandlerExtra)\b/.test(lines[0] ?? '')) return undefined;
    // Dropping any other would change a type that further code relies on.
    const isReadAtOnce = accessOn(cast) !== undefined || ts.isVariableDeclaration(cast.parent);
    const wider = ts.isArrayTypeNode(cast.type) || /^Array</.test(cast.type.getText()) ? 'object[]' : 'object';
    return {
      at: cast,
      message: 'v2 knows the type of what is cast here',
      ways: [
        isReadAtOnce ? [[cast, () => replace(cast, cast.expression)]] : [],
        [castTo(cast.expression, () => wider)],
        isAccess(cast.expression) ? [castTo(cast.expression.expression, () => 'Record<string, unknown>')] : [],
      ],
    };
  },
};
