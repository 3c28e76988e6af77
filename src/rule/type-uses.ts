import { ts } from 'ts-morph';
import { isReference } from '../syntax/scope.js';
import { exportedTargets, findSdk, moduleValue } from '../trace/index.js';
import type { FileContext } from './file-context.js';

export interface TypeUse {
  /** The type with its arguments. */
  node: ts.NodeWithTypeArguments;
  /** What names it: `A`, `ns.A`, or all of `import('…').A`. */
  name: { start: number; end: number };
  v1: boolean;
}

/** The places where a file uses an export of the SDK as a type, by any name. `v2Name` is for one that v2 renamed. */
export function typeUses({ source, trace }: FileContext, v1Name: string, v2Name = v1Name): TypeUse[] {
  const names = [...new Set([v1Name, v2Name])].flatMap((name) => source.named(name));
  const aliases = names.flatMap(({ parent }) =>
    ts.isImportSpecifier(parent) && parent.propertyName ? source.named(parent.name.text) : [],
  );
  return [...new Set([...names, ...aliases])].flatMap((identifier) => {
    const isMember =
      (ts.isQualifiedName(identifier.parent) && identifier.parent.right === identifier) ||
      ts.isPropertyAccessExpression(identifier.parent);
    const entity = isMember ? identifier.parent : identifier;
    const node = entity.parent;
    if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) {
      const [target] = exportedTargets(trace, moduleValue(trace, node.argument.literal), identifier.text, 'type');
      const value = target && 'value' in target ? findSdk([target.value], `typeof ${v2Name}`) : undefined;
      return value ? { node, name: { start: node.getStart(), end: entity.end }, v1: value.v1 } : [];
    }
    if (
      !(ts.isTypeReferenceNode(node) || ts.isExpressionWithTypeArguments(node)) ||
      !(isMember || isReference(identifier))
    )
      return [];
    const value = findSdk(trace.shallow(entity), `typeof ${v2Name}`);
    return value ? { node, name: { start: entity.getStart(), end: entity.end }, v1: value.v1 } : [];
  });
}

/** The type arguments of a node with their angle brackets. */
export function typeArgumentsSpan({ node, name }: TypeUse): { start: number; end: number } {
  return { start: name.end, end: node.end };
}
