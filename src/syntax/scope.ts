// Which declaration a name stands for, within one file.
import { ts } from 'ts-morph';
import { keyOf } from './nodes.js';
import { sourceOf } from './source.js';

export type Meaning = 'value' | 'type';
type Locals = Map<string, ts.NamedDeclaration[]>;

const { SyntaxKind } = ts;
const localsByScope = new WeakMap<ts.Node, Locals>();
const referencesByName = new WeakMap<object, Map<ts.Node, ts.Identifier[]>>();
const TYPES_ONLY = new Set([
  SyntaxKind.InterfaceDeclaration,
  SyntaxKind.TypeAliasDeclaration,
  SyntaxKind.TypeParameter,
  SyntaxKind.JSDocTypedefTag,
  SyntaxKind.JSDocCallbackTag,
]);

function declare(locals: Locals, node: ts.NamedDeclaration): void {
  const { name } = node;
  if (!name) return;
  if (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name)) {
    for (const element of name.elements) if (ts.isBindingElement(element)) declare(locals, element);
  } else if (ts.isIdentifier(name)) locals.set(name.text, [...(locals.get(name.text) ?? []), node]);
}

function declareStatement(locals: Locals, statement: ts.Node): void {
  const list = ts.isVariableStatement(statement) ? statement.declarationList : statement;
  if (ts.isVariableDeclarationList(list)) {
    if (list.flags & ts.NodeFlags.BlockScoped) for (const variable of list.declarations) declare(locals, variable);
  } else if (ts.isImportDeclaration(statement) && statement.importClause) {
    const { namedBindings } = statement.importClause;
    declare(locals, statement.importClause);
    if (namedBindings && ts.isNamespaceImport(namedBindings)) declare(locals, namedBindings);
    else for (const element of namedBindings?.elements ?? []) declare(locals, element);
  } else if ('name' in statement) declare(locals, statement as ts.NamedDeclaration);
}

function localsOf(scope: ts.Node): Locals {
  let locals = localsByScope.get(scope);
  if (locals) return locals;
  locals = new Map();
  localsByScope.set(scope, locals);
  const parts = scope as {
    statements?: ts.Statement[];
    clauses?: ts.CaseClause[];
    parameters?: ts.ParameterDeclaration[];
    typeParameters?: ts.TypeParameterDeclaration[];
    variableDeclaration?: ts.VariableDeclaration;
  };
  const statements = parts.statements ?? parts.clauses?.flatMap((clause) => [...clause.statements]) ?? [];
  for (const statement of statements) declareStatement(locals, statement);
  for (const node of [...(parts.parameters ?? []), ...(parts.typeParameters ?? [])]) declare(locals, node);
  if (parts.variableDeclaration) declare(locals, parts.variableDeclaration);
  if (ts.isFunctionExpression(scope) || ts.isClassExpression(scope)) declare(locals, scope);
  if (ts.isIterationStatement(scope, false)) {
    const { initializer } = scope as ts.ForStatement;
    if (initializer && ts.isVariableDeclarationList(initializer)) declareStatement(locals, initializer);
  }
  if (ts.isFunctionLike(scope) || ts.isSourceFile(scope)) {
    for (const variable of sourceOf(scope).hoisted) {
      if (variable.pos < scope.pos || variable.end > scope.end) continue;
      if ((ts.findAncestor(variable, ts.isFunctionLike) ?? variable.getSourceFile()) === scope)
        declare(locals, variable);
    }
  }
  return locals;
}

function isScope(node: ts.Node): boolean {
  switch (node.kind) {
    case SyntaxKind.SourceFile:
    case SyntaxKind.Block:
    case SyntaxKind.ModuleBlock:
    case SyntaxKind.CaseBlock:
    case SyntaxKind.CatchClause:
    case SyntaxKind.ForStatement:
    case SyntaxKind.ForInStatement:
    case SyntaxKind.ForOfStatement:
    case SyntaxKind.ClassDeclaration:
    case SyntaxKind.ClassExpression:
    case SyntaxKind.InterfaceDeclaration:
    case SyntaxKind.TypeAliasDeclaration:
      return true;
    default:
      return node.kind !== SyntaxKind.JSDocSignature && ts.isFunctionLike(node);
  }
}

function fits(declaration: ts.Node, meaning: Meaning): boolean {
  if (meaning === 'value') return !TYPES_ONLY.has(declaration.kind);
  return (
    !ts.isVariableDeclaration(declaration) && !ts.isParameter(declaration) && !ts.isFunctionDeclaration(declaration)
  );
}

/** The declarations of `name` as seen from `from`: several for overloads and merged interfaces, none for a global. */
export function lookUp(name: string, from: ts.Node, meaning: Meaning): ts.NamedDeclaration[] {
  for (let scope: ts.Node | undefined = from; scope; scope = scope.parent) {
    const found = isScope(scope)
      ? localsOf(scope)
          .get(name)
          ?.filter((it) => fits(it, meaning))
      : undefined;
    if (found?.length) return found;
  }
  const source = sourceOf(from);
  if (meaning === 'value' || source.isTypeScript) return [];
  // JSDoc declares types in comments, and may use a variable that holds a class as a type.
  const inComments = source
    .named(name)
    .filter(({ parent }) => TYPES_ONLY.has(parent.kind) || ts.isImportSpecifier(parent))
    .map(({ parent }) => parent as ts.NamedDeclaration)
    .filter((declaration) => keyOf(declaration.name) === name);
  return inComments.length > 0 ? inComments : lookUp(name, from, 'value');
}

function meaningAt(name: ts.Identifier): Meaning {
  let node: ts.Node = name;
  while (ts.isQualifiedName(node.parent)) node = node.parent;
  if (ts.isTypeReferenceNode(node.parent)) return 'type';
  if (!ts.isExpressionWithTypeArguments(node.parent) || !ts.isHeritageClause(node.parent.parent)) return 'value';
  const clause = node.parent.parent;
  return clause.token === SyntaxKind.ExtendsKeyword && ts.isClassLike(clause.parent) ? 'value' : 'type';
}

export function declarationsOf(name: ts.Identifier): ts.NamedDeclaration[] {
  const found = lookUp(name.text, name, meaningAt(name));
  const isExport = ts.isExportSpecifier(name.parent) || ts.isExportAssignment(name.parent);
  return found.length === 0 && isExport ? lookUp(name.text, name, 'type') : found;
}

/** Whether the name uses a declaration, and is neither one itself nor the name of a member. */
export function isReference(name: ts.Node): name is ts.Identifier {
  if (!ts.isIdentifier(name)) return false;
  const parent = name.parent as ts.Node & Record<'name' | 'propertyName' | 'label' | 'tagName', unknown>;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent))
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === name;
  if (ts.isQualifiedName(parent) && parent.right === name) return false;
  if (ts.findAncestor(parent, (it) => !ts.isQualifiedName(it))?.kind === SyntaxKind.ImportType) return false;
  if (parent.tagName === name) return parent.kind < SyntaxKind.FirstJSDocNode;
  return parent.name !== name && parent.propertyName !== name && parent.label !== name;
}

/** The uses of a declaration in its own file. */
export function referencesTo(declaration: ts.NamedDeclaration): ts.Identifier[] {
  const names = sourceOf(declaration).named(keyOf(declaration.name) ?? '');
  let groups = referencesByName.get(names);
  if (!groups) {
    groups = new Map();
    referencesByName.set(names, groups);
    for (const name of names.filter(isReference)) {
      for (const target of declarationsOf(name)) {
        const group = groups.get(target);
        if (group) group.push(name);
        else groups.set(target, [name]);
      }
    }
  }
  return groups.get(declaration) ?? [];
}

/** Whether anything in `within` declares or uses `name`, so that a new declaration there could clash. */
export function isNameTaken(name: string, within: ts.Node): boolean {
  return sourceOf(within)
    .named(name)
    .some((node) => {
      if (node.pos < within.pos || node.end > within.end || !ts.isIdentifier(node)) return false;
      const declared = [...lookUp(name, node, 'value'), ...lookUp(name, node, 'type')];
      return isReference(node) || declared.some((declaration) => declaration.name === node);
    });
}
