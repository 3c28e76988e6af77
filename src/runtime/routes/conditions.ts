// The paths that a handler tells apart by itself.
import { ts } from 'ts-morph';
import { descendants, EQUALS, isOperation, keyOf, methodName, NOT_EQUALS, receiverOf } from '../../syntax/nodes.js';
import type { PathValues } from './path-values.js';

/** The paths that a condition around `node`, or a way out before it, lets through. */
export function pathsThatLeadTo(values: PathValues, node: ts.Node): string[] {
  const { parent } = node;
  // A table of routes.
  if (ts.isObjectLiteralExpression(parent))
    return /^(?:\w+ )?(\/.*)$/.exec(keyOf((node as ts.NamedDeclaration).name) ?? '')?.slice(1) ?? [];
  if (ts.isCaseClause(parent)) return pathsAmong(values, [parent.expression]);
  if (ts.isIfStatement(parent) && parent.expression !== node)
    return comparedIn(values, parent.expression, parent.thenStatement === node ? EQUALS : NOT_EQUALS);
  if (ts.isConditionalExpression(parent) && parent.condition !== node)
    return comparedIn(values, parent.condition, parent.whenTrue === node ? EQUALS : NOT_EQUALS);
  const leaves = ({ thenStatement: then }: ts.IfStatement): boolean =>
    ts.isReturnStatement((ts.isBlock(then) && then.statements.at(-1)) || then);
  const earlier = ts.isBlock(parent) ? parent.statements.filter((it) => it.end <= node.pos) : [];
  return earlier.flatMap((it) =>
    ts.isIfStatement(it) && leaves(it) ? comparedIn(values, it.expression, NOT_EQUALS) : [],
  );
}

/** The paths that code compares something with. `startsWith` counts as equality, and its negation as the opposite. */
export function comparedIn(values: PathValues, code: ts.Node, operators = [...EQUALS, ...NOT_EQUALS]): string[] {
  const nodes = [code, ...descendants(code, (_node): _node is ts.Node => true)];
  return pathsAmong(
    values,
    nodes.flatMap((node): readonly ts.Node[] => {
      if (isOperation(node, ...operators)) return [node.left, node.right];
      const other: ts.Node = node;
      if (ts.isCaseClause(other)) return [other.expression];
      if (!ts.isCallExpression(other) || !['startsWith', 'includes'].includes(methodName(other) ?? '')) return [];
      const [operator] = ts.isPrefixUnaryExpression(other.parent) ? NOT_EQUALS : EQUALS;
      return operators.some((it) => it === operator) ? [...other.arguments, receiverOf(other) as ts.Node] : [];
    }),
  );
}

export function pathsAmong(values: PathValues, nodes: readonly ts.Node[]): string[] {
  return nodes.flatMap((it) => values.of(it)).filter((text) => /^\/[\w./-]*$/.test(text));
}
