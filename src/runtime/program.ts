import { ts } from 'ts-morph';
import { type Access, accessedName, accessOn, hasModifier, isAccess, keyOf, loadedSpecifier } from '../syntax/nodes.js';
import { declarationsOf, referencesTo } from '../syntax/scope.js';
import { mayName, type Name, type Source, sourceOf } from '../syntax/source.js';
import { filesReachedFrom } from '../workspace/build-output.js';
import type { Project } from '../workspace/project.js';

function isImport(declaration: ts.Node): boolean {
  const loads = (node: ts.Node): boolean => !!(loadedSpecifier(node) ?? ts.forEachChild(node, loads));
  const holder = ts.findAncestor(declaration, (it) => ts.isImportDeclaration(it) || ts.isVariableDeclaration(it));
  if (!holder || ts.isParameter(declaration)) return false;
  if (ts.isImportDeclaration(holder)) return true;
  const { initializer } = holder as ts.VariableDeclaration;
  return !!initializer && !ts.isFunctionLike(initializer) && loads(initializer);
}

/** The source that an entry may load, and how its names lead from file to file. A file is parsed only if need be. */
export class Program {
  private readonly paths: string[];

  constructor(
    private readonly project: Project,
    entry: string,
  ) {
    this.paths = filesReachedFrom(project, entry);
  }

  get texts(): string[] {
    return this.paths.map((path) => this.project.workspace.read(path)?.text ?? '');
  }

  /** Every identifier and short string with this text. */
  named(name: string): Name[] {
    return this.sourcesWith(name).flatMap((source) => source.named(name));
  }

  accesses(name: string): Access[] {
    return this.sourcesWith(name).flatMap((source) => source.accesses(name));
  }

  methodCalls(name: string): ts.CallExpression[] {
    return this.sourcesWith(name).flatMap((source) => source.methodCalls(name));
  }

  /** The methods, fields and properties that have this name. */
  members(name: string): ts.Node[] {
    const isMember = ({ parent }: Name): boolean => ts.isClassElement(parent) || ts.isObjectLiteralElementLike(parent);
    return this.named(name)
      .filter((it) => isMember(it) && (it.parent as ts.NamedDeclaration).name === it)
      .map(({ parent }) => parent);
  }

  /** What a name stands for, in its own file or in the one that it is imported from. */
  declarationsOf(name: ts.Identifier): ts.NamedDeclaration[] {
    return declarationsOf(name).flatMap((declaration) => {
      if (!isImport(declaration)) return declaration;
      const exported = keyOf((declaration as ts.ImportSpecifier).propertyName) ?? name.text;
      return this.named(exported)
        .map(({ parent }) => parent as ts.NamedDeclaration)
        .filter((it) => ts.isVariableDeclaration(it) || ts.isFunctionDeclaration(it) || ts.isEnumDeclaration(it))
        .filter((it) => keyOf(it.name) === exported && this.isTopLevel(it) && !isImport(it))
        .filter((it) => this.mayImport(sourceOf(name).path, sourceOf(it).path));
    });
  }

  /** The uses of a function or variable, in its own file and in those that import it. */
  usesOf(declaration: ts.NamedDeclaration): ts.Node[] {
    const name = keyOf(declaration.name);
    const own = name === undefined ? [] : referencesTo(declaration);
    if (!this.isTopLevel(declaration)) return own;
    const source = sourceOf(declaration);
    const isDefault = hasModifier(declaration, ts.SyntaxKind.DefaultKeyword);
    return [...own, ...(isDefault ? this.usesOfDefault(source) : name ? this.usesOfExport(source, name) : [])];
  }

  usesOfExport(source: Source, name: string): ts.Node[] {
    return this.named(name).flatMap((node): ts.Node[] => {
      const { parent } = node;
      if (sourceOf(node) === source || !this.mayImport(sourceOf(node).path, source.path)) return [];
      if (isAccess(parent) && accessedName(parent) === name) {
        const owner = parent.expression;
        const isModule = (it: ts.Node): boolean => isImport(it) && !ts.isImportSpecifier(it);
        return ts.isIdentifier(owner) && declarationsOf(owner).some(isModule) ? [parent] : [];
      }
      const isBinding = ts.isImportSpecifier(parent) || ts.isBindingElement(parent);
      return isBinding && (parent.propertyName ?? parent.name) === node && isImport(parent) ? referencesTo(parent) : [];
    });
  }

  /** The uses of what a file exports by `export default` or `module.exports`. */
  usesOfDefault({ path }: Source): ts.Node[] {
    const importers = this.paths.filter((it) => this.project.graph.importsOf(it).includes(path));
    return importers.flatMap((importer) => {
      const source = this.project.source(importer);
      const isOurs = (specifier: ts.Node | undefined): boolean =>
        this.project.modules.resolve(keyOf(specifier) ?? '', importer) === path;
      const imported = [...(source?.tree.statements ?? [])]
        .filter(ts.isImportDeclaration)
        .flatMap((it) => (isOurs(it.moduleSpecifier) && it.importClause?.name ? referencesTo(it.importClause) : []));
      const required = (source?.named('require') ?? []).map(({ parent }) => parent);
      return [...imported, ...required.filter((call) => !accessOn(call) && isOurs(loadedSpecifier(call)))];
    });
  }

  /** The reads of a member that can be told from those of another object's member of the same name. */
  usesOfMember(name: string, member: ts.Node): Access[] {
    const home = ts.findAncestor(member, (it) => ts.isClassLike(it) || ts.isObjectLiteralExpression(it));
    const homeName = keyOf((home as ts.NamedDeclaration)?.name ?? (home?.parent as ts.NamedDeclaration)?.name);
    const namesHome = (node: ts.Node): boolean =>
      node
        .getText()
        .split(/[^\w$]+/)
        .includes(homeName ?? '.');
    return this.accesses(name).filter(({ expression: owner }) => {
      if (owner.kind === ts.SyntaxKind.ThisKeyword) return !!ts.findAncestor(owner, (it) => it === home);
      const declared = ts.isIdentifier(owner) ? this.declarationsOf(owner) : this.members(accessedName(owner) ?? '');
      const assigned = isAccess(owner) ? this.accesses(accessedName(owner) ?? '').map(({ parent }) => parent) : [];
      return [owner, ...declared, ...assigned.filter(ts.isBinaryExpression)].some(namesHome);
    });
  }

  private sourcesWith(name: string): Source[] {
    return this.paths.flatMap((path) => {
      const document = this.project.workspace.read(path);
      return (document && mayName(document, name) && this.project.source(path)) || [];
    });
  }

  /** Directly, or through one file that exports it again. */
  private mayImport(from: string, path: string): boolean {
    const { graph, workspace } = this.project;
    const passesOn = (it: string): boolean =>
      /\bexport\s*(\*|\{[^}]*\}\s*from)/.test(workspace.read(it)?.text ?? '') && graph.importsOf(it).includes(path);
    return graph.importsOf(from).some((it) => it === path || passesOn(it));
  }

  private isTopLevel(declaration: ts.Node): boolean {
    return !ts.findAncestor(declaration.parent, (it) => ts.isFunctionLike(it) || ts.isBlock(it));
  }
}
