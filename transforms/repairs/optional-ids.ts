import { ts } from 'ts-morph';
import type { Repair, Rule } from '../../src/rule/rule.js';
import { NOW_OPTIONAL } from '../../src/sdk/protocol.js';
import { accessedName } from '../../src/syntax/nodes.js';
import { declarationsOf } from '../../src/syntax/scope.js';
import { castTo } from './casts.js';
import { valueAt } from './places.js';

export const optionalIds: Rule = {
  id: 'optional-ids',
  summary: 'Keep using ids that v2 types as optional',
  details:
    'Before 1.25, an error response and a cancellation always had the id of their request. Code that passes it on gets a cast.',
  repair(node, { lines }, { subproject }): Repair | undefined {
    const value =
      lines.join().includes('undefined') && subproject.isV1Before(NOW_OPTIONAL.before) ? valueAt(node) : undefined;
    const [declaration] = value && ts.isIdentifier(value) ? declarationsOf(value) : [];
    const read = (declaration && ts.isVariableDeclaration(declaration) && declaration.initializer) || value;
    const name = (read && accessedName(read)) ?? '';
    if (!read || !(name in NOW_OPTIONAL.members)) return undefined;
    return {
      at: read,
      message: `${name} is optional in v2`,
      ways: [[castTo(read, ({ imports }) => imports.type('RequestId'))]],
    };
  },
};
