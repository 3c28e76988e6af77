// Variables and fields in one form, since a server or a transport can be kept in either.
import { ts } from 'ts-morph';
import {
  accessedName,
  assignedTo,
  callOf,
  type FunctionNode,
  hasModifier,
  isAccess,
  isFunction,
  isUndefined,
  keyOf,
  outermost,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { declarationsOf, referencesTo } from '../../../src/syntax/scope.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { isThis, isWritten, nodesIn, withAwait } from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';

export interface Variable {
  name: string;
  /** For a field that JavaScript does not declare, its first use. */
  declaration: ts.Node;
  /** The class, for a field or a method. */
  owner?: ts.ClassLikeDeclaration;
  /** Reads and writes, within its file or class. */
  references: ts.Node[];
}

const variables = new WeakMap<ts.Node, Variable>();

function remembered(variable: Variable): Variable {
  if (!variables.has(variable.declaration)) variables.set(variable.declaration, variable);
  return variables.get(variable.declaration) as Variable;
}

export function memberVariable(owner: ts.ClassLikeDeclaration, name: string): Variable | undefined {
  const accesses = sourceOf(owner)
    .accesses(name)
    .filter((it) => isThis(unwrap(it.expression)) && ts.findAncestor(it, ts.isClassLike) === owner);
  const parameter = owner.members
    .find(ts.isConstructorDeclaration)
    ?.parameters.find((it) => it.modifiers && keyOf(it.name) === name);
  const declaration = parameter ?? owner.members.find((it) => keyOf(it.name) === name) ?? accesses[0];
  const references = [...accesses, ...(parameter ? referencesTo(parameter) : [])];
  return declaration && remembered({ name, declaration, owner, references });
}

export function declaredVariable(declaration: ts.NamedDeclaration): Variable | undefined {
  const name = keyOf(declaration.name);
  if (name === undefined) return undefined;
  const { parent } = declaration;
  if (ts.isClassLike(parent)) return memberVariable(parent, name);
  if (ts.isParameter(declaration) && declaration.modifiers && ts.isClassLike(parent.parent))
    return memberVariable(parent.parent, name);
  return remembered({ name, declaration, references: referencesTo(declaration) });
}

/** The variables that a statement declares. */
export function namesDeclaredBy(statement: ts.Node): Variable[] {
  const declarations = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  return declarations
    .flatMap((it): ts.NamedDeclaration[] =>
      ts.isIdentifier(it.name) ? [it] : nodesIn(it.name).filter(ts.isBindingElement),
    )
    .flatMap((it) => declaredVariable(it) ?? []);
}

/** What a name or `this.name` stands for. */
export function variableOf(node: ts.Node): Variable | undefined {
  const inner = unwrap(node);
  if (ts.isIdentifier(inner)) {
    const [declaration] = declarationsOf(inner);
    return declaration && declaredVariable(declaration);
  }
  const name = isAccess(inner) && isThis(unwrap(inner.expression)) ? accessedName(inner) : undefined;
  const owner = ts.findAncestor(inner, ts.isClassLike);
  return name !== undefined && owner ? memberVariable(owner, name) : undefined;
}

/** Where the value of an expression is put straight away. */
export function variableGiven(value: ts.Node): Variable | undefined {
  const outer = withAwait(value);
  const { parent } = outer;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) return declaredVariable(parent);
  return ts.isBinaryExpression(parent) && assignedTo(parent.left) === outer ? variableOf(parent.left) : undefined;
}

export function variableOfFunction(fn: FunctionNode): Variable | undefined {
  return ts.isFunctionDeclaration(fn) || ts.isClassLike(fn.parent) ? declaredVariable(fn) : variableGiven(fn);
}

/** What is ever put into it, apart from nothing. */
export function valuesOf({ declaration, references }: Variable): ts.Expression[] {
  const { initializer } = declaration as ts.VariableDeclaration;
  return [initializer, ...references.map(assignedTo)].filter(
    (value): value is ts.Expression =>
      value !== undefined && !isUndefined(value) && unwrap(value).kind !== ts.SyntaxKind.NullKeyword,
  );
}

export function readsOf(variable: Variable): ts.Node[] {
  return variable.references.filter((reference) => !isWritten(reference));
}

export function functionOf({ declaration }: Variable): FunctionNode | undefined {
  const { initializer } = declaration as ts.VariableDeclaration;
  const node = initializer ? unwrap(initializer) : declaration;
  return isFunction(node) ? node : undefined;
}

export function isExported({ declaration }: Variable): boolean {
  const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  return hasModifier(statement, ts.SyntaxKind.ExportKeyword);
}

/** The class whose instance `node` is, if it can be only one. */
export function classOf(trace: Tracer, node: ts.Node): ts.ClassLikeDeclaration | undefined {
  const [first, ...others] = trace.values(node).filter(({ kind }) => kind !== 'primitive');
  const isSame = first?.kind === 'instance' && others.every((it) => it.kind === 'instance' && it.node === first.node);
  return isSame ? first.node : undefined;
}

/** The reads of a member from outside its class, subclasses included. */
export function outsideReferences(trace: Tracer, variable: Variable): ts.Node[] {
  const { owner, name, declaration, references } = variable;
  if (!owner || name.startsWith('#') || hasModifier(declaration, ts.SyntaxKind.PrivateKeyword)) return [];
  const descends = (node: ts.Node, depth = 0): boolean => {
    const base = (node as ts.ClassDeclaration).heritageClauses?.[0]?.types[0]?.expression;
    const bases = base && depth < 8 ? trace.values(base) : [];
    return node === owner || bases.some((it) => it.kind === 'node' && descends(it.node, depth + 1));
  };
  return trace.project
    .readsOf(name)
    .flatMap((it) => (isAccess(it.parent) && it.parent.expression !== it ? it.parent : []))
    .filter((access) => !references.includes(access))
    .filter((access) => trace.values(access.expression).some((it) => it.kind === 'instance' && descends(it.node)));
}

/** The calls of a function anywhere in the project. For a constructor, each `new`. */
export function callsOf(trace: Tracer, fn: FunctionNode): (ts.CallExpression | ts.NewExpression)[] {
  if (!ts.isConstructorDeclaration(fn)) return trace.uses(fn).flatMap((use) => callOf(use) ?? []);
  return constructionsOf(trace, fn.parent);
}

export function constructionsOf(trace: Tracer, owner: ts.ClassLikeDeclaration): ts.NewExpression[] {
  return trace.uses(owner).flatMap((use) => {
    const { parent } = outermost(use);
    return ts.isNewExpression(parent) && unwrap(parent.expression) === use ? parent : [];
  });
}
