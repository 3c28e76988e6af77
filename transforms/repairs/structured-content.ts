import { ts } from 'ts-morph';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { accessedName, accessOn, bindingKey, descendants, isCast, isCondition } from '../../src/syntax/nodes.js';
import { declarationsOf, isReference } from '../../src/syntax/scope.js';
import { guardsAt } from '../../src/trace/index.js';
import { castTo } from './casts.js';
import { valueAt } from './places.js';

const NAME = 'structuredContent';
const MAX_HOPS = 3;

/** The reads that an expression is made from, also through variables. */
function readsBehind(root: ts.Node, hops = 0): ts.Node[] {
  return [root, ...descendants(root, ts.isExpression, true)].flatMap((node) => {
    if (accessedName(node) === NAME) return isCast(node.parent) || isCondition(node) ? [] : node;
    const [declaration] = isReference(node) ? declarationsOf(node) : [];
    if (declaration && ts.isBindingElement(declaration) && bindingKey(declaration) === NAME) return node;
    const initializer = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
    return initializer && hops < MAX_HOPS ? readsBehind(initializer, hops + 1) : [];
  });
}

function cast(read: ts.Node): Change {
  const access = accessOn(read);
  const isPresent =
    (access && !access.questionDotToken) ||
    guardsAt(read).some(({ test, isSure }) => isSure && test.getText().includes(read.getText().replaceAll('?', '')));
  return castTo(read, () => `Record<string, unknown>${isPresent ? '' : ' | undefined'}`);
}

export const structuredContent: Rule = {
  id: 'structured-content',
  summary: 'Say that `structuredContent` is an object where it is used as one',
  details: 'v1 typed it as a record, and v2 types it as `unknown`.',
  repair(node, { lines }): Repair | undefined {
    if (!/'(unknown|\{\}|object)[' ]/.test(lines.join())) return undefined;
    const pattern = ts.findAncestor(node, (it) =>
      ts.isExpression(it) && it !== node ? 'quit' : ts.isVariableDeclaration(it),
    );
    const value =
      (pattern as ts.VariableDeclaration | undefined)?.initializer ??
      (ts.isSpreadAssignment(node) ? node.expression : valueAt(node));
    const reads = value ? readsBehind(value) : [];
    const [at] = reads;
    const asObject = (it: ts.Node): Change => castTo(it, () => 'Record<string, unknown>');
    return (
      at && { at, message: 'structuredContent is typed unknown in v2', ways: [reads.map(cast), reads.map(asObject)] }
    );
  },
};
