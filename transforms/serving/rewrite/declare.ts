// Writes new functions and values, as statements or as members of a class.
import { ts } from 'ts-morph';
import type { Part } from '../../../src/edit/edits.js';
import type { Code } from '../../../src/edit/statements.js';
import { enclosingFunction, isFunction } from '../../../src/syntax/nodes.js';
import { declarationsOf, isReference } from '../../../src/syntax/scope.js';
import { isThis, isWithin, itemIn, nodesIn } from '../../../src/syntax/statements.js';
import type { Rewrite } from './rewrite.js';

/** Beside a statement, or beside a member of a class. */
export interface Place {
  item: ts.Node;
  side: 'before' | 'after';
}

export interface NewFunction {
  names: string[];
  parameters?: string;
  returnType?: string;
  isAsync: boolean;
  /** A `const` keeps the narrowed types of what it reads, and a declaration does not. */
  asConstant?: boolean;
  exports?: string;
  /** Lines with their own semicolons. An empty one is a blank line. */
  body: Code[];
}

interface NewValue {
  value?: Code;
  type?: () => string;
  isReassigned?: boolean;
  continues?: boolean;
}

export function isInClass({ item }: Place): boolean {
  return ts.isClassLike(item.parent);
}

/** The names, and each `this`, that `nodes` take from around them. */
export function freeNamesOf(nodes: ts.Node[]): ts.Node[] {
  return nodes.flatMap(nodesIn).filter((node) => {
    const outside = isThis(node) ? thisScopeOf(node) : isReference(node) ? declarationsOf(node)[0] : undefined;
    return outside !== undefined && !isWithin(outside, nodes);
  });
}

/** The class or function that gives `this` its meaning at `node`. */
function thisScopeOf(node: ts.Node): ts.Node {
  const scope = ts.findAncestor(node, (it) => ts.isClassLike(it) || (isFunction(it) && !ts.isArrowFunction(it)));
  return !scope ? node.getSourceFile() : ts.isClassLike(scope.parent) ? scope.parent : scope;
}

/** The first of `names` that would mean something else inside `scope`. */
export function firstHidden(rewrite: Rewrite, names: ts.Node[], scope: ts.Node): ts.Node | undefined {
  return names.find((name) =>
    ts.isIdentifier(name)
      ? !rewrite.sees(scope, declarationsOf(name)[0] as ts.Node)
      : thisScopeOf(name) !== thisScopeOf(scope),
  );
}

/** The place for a member of `owner`: after its fields, or after its constructor if it is a method. */
export function memberPlace(owner: ts.ClassLikeDeclaration, kind: 'field' | 'method'): Place {
  const fields = owner.members.filter(
    (it) => ts.isPropertyDeclaration(it) && !(it.initializer && isFunction(it.initializer)),
  );
  const item = (kind === 'method' ? owner.members.find(ts.isConstructorDeclaration) : undefined) ?? fields.at(-1);
  return item ? { item, side: 'after' } : { item: owner.members[0] as ts.Node, side: 'before' };
}

/** The places from which a function that runs for each request could get something that is made once, nearest first. */
export function placesOutside(fn: ts.Node): Place[] {
  const places: Place[] = [];
  for (let list = fn.parent; list; list = list.parent) {
    if (ts.isClassLike(list)) places.push(memberPlace(list, 'field'));
    else if (ts.isSourceFile(list) || (ts.isBlock(list) && enclosingFunction(list) !== fn))
      places.push({ item: itemIn(list, fn) as ts.Node, side: 'before' });
  }
  return places;
}

export function block(rewrite: Rewrite, near: ts.Node, body: Code[]): Code {
  const { eol, step } = rewrite.layoutOf(near);
  return (indent) => [
    '{',
    ...body.flatMap((line): Part[] => {
      const parts = line(indent + step);
      return parts.length === 0 ? [eol] : [eol + indent + step, ...parts];
    }),
    `${eol}${indent}}`,
  ];
}

/** Declares a function, and returns how to name it. */
export function declareFunction(rewrite: Rewrite, place: Place, fn: NewFunction): string {
  const { item, side } = place;
  const file = rewrite.fileOf(item);
  const name = rewrite.name(rewrite.surfaced(item).parent, ...fn.names);
  const prefix = fn.isAsync ? 'async ' : '';
  const returns = fn.returnType && file.typed(fn.isAsync ? `: Promise<${fn.returnType}>` : `: ${fn.returnType}`);
  const signature = `(${fn.parameters ?? ''})${returns ?? ''} `;
  const [head, end] = isInClass(place)
    ? [`${fn.exports ? '' : file.typed('private ')}${prefix}${name}${signature}`, '']
    : fn.asConstant
      ? [`${fn.exports ?? ''}const ${name} = ${prefix}${signature}=> `, file.layout.semicolon]
      : [`${fn.exports ?? ''}${prefix}function ${name}${signature}`, ''];
  const body = block(rewrite, item, fn.body);
  rewrite.add(side, item, { code: (indent) => [head, ...body(indent), end], standsApart: true });
  return isInClass(place) ? `this.${name}` : name;
}

/** Declares a variable or a field, and returns how to name it. With no value, it is given one later. */
export function declareValue(
  rewrite: Rewrite,
  place: Place,
  names: string[],
  { value, type, isReassigned = !value, continues }: NewValue,
): string {
  const { item, side } = place;
  const file = rewrite.fileOf(item);
  const name = rewrite.name(rewrite.surfaced(item).parent, ...names);
  const keyword = isInClass(place)
    ? file.typed(isReassigned ? 'private ' : 'private readonly ')
    : isReassigned
      ? 'let '
      : 'const ';
  const annotation = type && file.source.isTypeScript ? `: ${type()}` : '';
  rewrite.add(side, item, {
    code: (indent) => [keyword + name + annotation, ...(value ? [' = ', ...value(indent)] : []), file.layout.semicolon],
    continues,
    standsApart: !isInClass(place) && side === 'before' && !rewrite.actions.has(item),
  });
  return isInClass(place) ? `this.${name}` : name;
}
