import { ts } from 'ts-morph';
import type { Repair, Rule } from '../../src/rule/rule.js';
import { isAccess } from '../../src/syntax/nodes.js';
import { findSdk } from '../../src/trace/index.js';
import { castTo } from './casts.js';

export const oldResultForm: Rule = {
  id: 'old-result-form',
  summary: 'Keep the branch for a result with no `content` compiling',
  details: `v1 typed the result of \`callTool()\` as today's form or that of 2024, with \`toolResult\`. v2 knows only the first, so to the
    compiler a branch for the other cannot be reached. The result gets a cast there.`,
  repair(node, { code, lines }, { trace }): Repair | undefined {
    if (code !== 2339 || !isAccess(node.parent) || !lines[0]?.endsWith("type 'never'.")) return undefined;
    const result = node.parent.expression;
    if (!findSdk(trace.values(result), /^(Client\.callTool\(\)|\w*CallToolResult)/) || !ts.isIdentifier(node))
      return undefined;
    return {
      at: result,
      message: 'v2 types only one form of result',
      ways: [[castTo(result, () => 'Record<string, unknown>')]],
    };
  },
};
