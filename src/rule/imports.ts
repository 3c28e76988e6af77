import { ts } from 'ts-morph';
import type { Binding, ImportList } from '../edit/import-lists.js';
import { SCOPE } from '../sdk/packages.js';
import type { Home } from '../sdk/v1-modules.js';
import { keyOf } from '../syntax/nodes.js';
import { isNameTaken, lookUp } from '../syntax/scope.js';
import { type Document, isTestPath } from '../syntax/source.js';
import { findSdk, isZod } from '../trace/index.js';
import { specifiersIn, specifiersOf } from '../workspace/import-graph.js';
import type { FileContext } from './file-context.js';
import type { GeneratedModule } from './generated.js';
import { type Subproject, sdkSpecifiers } from './subproject.js';

export interface Need {
  from: string | GeneratedModule;
  imported: string;
  local: string;
  isType: boolean;
}

type Side = 'server' | 'client';

function sideOf(specifiers: string[]): Side | undefined {
  if (
    specifiers.some((it) =>
      /^@modelcontextprotocol\/(sdk\/server(?!\/auth\/(errors|types))|server|node|express)/.test(it),
    )
  )
    return 'server';
  return specifiers.some((it) => /^@modelcontextprotocol\/(sdk\/)?client/.test(it)) ? 'client' : undefined;
}

function sideOfShipped(documents: Document[]): Side | undefined {
  return sideOf(documents.filter(({ path, text }) => text.includes(SCOPE) && !isTestPath(path)).flatMap(specifiersOf));
}

/** A client's tests often start a server, so they count last. */
function mainSide(subproject: Subproject): Side {
  return sideOfShipped(subproject.documents) ?? sideOf(subproject.fact(sdkSpecifiers)) ?? 'server';
}

/** Spares a package with one side the search for a file's importers. */
function onlySide(subproject: Subproject): Side | undefined {
  const sides = new Set(subproject.documents.flatMap((it) => sideOfShipped([it]) ?? []));
  return sides.size > 1 ? undefined : subproject.fact(mainSide);
}

/** Hands out the names of what the fixes import. The import writer later adds those that were really used. */
export class Imports {
  readonly needs: Need[] = [];
  /** The new contents of import lists that name v1. */
  readonly moved = new Map<ImportList, Binding[]>();
  private knownSide?: Side;

  constructor(private readonly file: FileContext) {}

  /** Which of the two packages gives this file what both have. Client code does not come to depend on the server's. */
  get side(): Side {
    const { source, subproject } = this.file;
    const { graph, workspace } = subproject.project;
    const byNeighbours = (): Side | undefined =>
      sideOfShipped(
        [...graph.importsOf(source.path), ...graph.importersOf(source.path)].flatMap((it) => workspace.read(it) ?? []),
      );
    this.knownSide ??=
      sideOf(specifiersIn(source.text)) ?? subproject.fact(onlySide) ?? byNeighbours() ?? subproject.fact(mainSide);
    return this.knownSide;
  }

  /** Whether new imports are written with `require`. */
  get isCommonJs(): boolean {
    const { source, subproject } = this.file;
    if (source.isTypeScript || /\.mjs$/.test(source.path) || ts.isExternalModule(source.tree)) return false;
    return source.path.endsWith('.cjs') || subproject.project.packageOf(source.path).manifest.type !== 'module';
  }

  specifierOf(home: Home): string {
    return `${SCOPE}/${home.replace('shared', this.side)}`;
  }

  /** The name by which the file can use a value of the SDK. */
  value(name: string, home: Home = 'shared'): string {
    return this.sdk(name, home, false);
  }

  /** The name by which the file can use a type of the SDK. */
  type(name: string, home: Home = 'shared'): string {
    return this.file.source.isTypeScript
      ? this.sdk(name, home, true)
      : `import(${this.file.layout.string(this.specifierOf(home))}).${name}`;
  }

  /** The name by which code at `place` can use zod's `z`. */
  zod(place: ts.Node, specifier: string, isType = false): string {
    const { source, trace } = this.file;
    const names = new Set(['z', 'zod']);
    for (const { parent } of source.named(specifier)) {
      const holder = ts.isImportDeclaration(parent)
        ? (parent.importClause?.namedBindings ?? parent.importClause)
        : parent.parent;
      const bindings =
        holder && ts.isNamedImports(holder) ? holder.elements : [holder as ts.NamedDeclaration | undefined];
      for (const binding of bindings) names.add(keyOf(binding?.name) ?? 'z');
    }
    for (const name of names) {
      const [declaration] = lookUp(name, place, 'value');
      if (!declaration || (!isType && ts.isTypeOnlyImportDeclaration(declaration))) continue;
      if (trace.declaration(declaration).some((it) => isZod(it) && it.module === specifier && /^(\.z)?$/.test(it.path)))
        return name;
    }
    const [typeOnly] = lookUp('z', place, 'value').filter(
      (it) => ts.isImportSpecifier(it) && trace.declaration(it).some(isZod),
    );
    return this.need(specifier, 'z', isType, typeOnly && ts.isTypeOnlyImportDeclaration(typeOnly) ? 'z' : undefined);
  }

  need(from: string | GeneratedModule, imported: string, isType: boolean, local?: string): string {
    const known = this.needs.find((need) => need.from === from && need.imported === imported);
    if (known) {
      known.isType &&= isType;
      return known.local;
    }
    const alias =
      imported === 'z'
        ? 'zod'
        : `${/^[a-z]/.test(imported) ? 'mcp' : 'Mcp'}${imported[0]?.toUpperCase()}${imported.slice(1)}`;
    const name = local ?? (isNameTaken(imported, this.file.source.tree) ? this.file.freeName(alias) : imported);
    this.needs.push({ from, imported, local: name, isType });
    return name;
  }

  private sdk(name: string, home: Home, isType: boolean): string {
    const { source, trace } = this.file;
    const [declaration] = lookUp(name, source.tree, 'value');
    const same = declaration && findSdk(trace.declaration(declaration), `typeof ${name}`);
    const isDirect = declaration && ts.findAncestor(declaration, ts.isStatement)?.getText().includes(SCOPE);
    if (same && !isDirect && (isType || !ts.isTypeOnlyImportDeclaration(declaration))) return name;
    return this.need(this.specifierOf(home), name, isType, same && isDirect ? name : undefined);
  }
}
