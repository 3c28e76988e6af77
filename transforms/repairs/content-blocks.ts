import { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Repair, Rule } from '../../src/rule/rule.js';
import { isAccess, keyOf } from '../../src/syntax/nodes.js';
import { declarationsOf } from '../../src/syntax/scope.js';
import { castTo } from './casts.js';

const OWNERS: Record<string, string> = {
  text: 'TextContent',
  data: 'ImageContent',
  mimeType: 'ImageContent',
  resource: 'EmbeddedResource',
  uri: 'ResourceLink',
};

export const contentBlocks: Rule = {
  id: 'content-blocks',
  summary: 'Say which kind of block is read from the result of `callTool()`',
  details:
    'v1 typed `content` as `unknown`, and `Array.isArray` let any member of its blocks be read. v2 types each kind of block.',
  repair(node, { code, lines }): Repair | undefined {
    const owner = OWNERS[keyOf(node) ?? ''];
    if (code !== 2339 || !owner || !isAccess(node.parent) || !/type: "text"|ContentBlock/.test(lines[0] ?? ''))
      return undefined;
    const type = ({ imports }: FileContext): string => imports.type(owner);
    const block = node.parent.expression;
    const [declaration] = ts.isIdentifier(block) ? declarationsOf(block) : [];
    const origin = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
    const ways = [origin ? [castTo(origin, type)] : [], [castTo(block, type)]];
    return { at: block, message: 'The blocks of a result are typed in v2', ways };
  },
};
