import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { type Access, assignedTo, isAccess } from '../syntax/nodes.js';
import type { Document } from '../syntax/source.js';
import { mayName, type Name, parse, Source } from '../syntax/source.js';
import { closure, ImportGraph } from './import-graph.js';
import { escapeRegExp } from './lockfiles.js';
import { leavesOf, Modules } from './modules.js';
import { Package } from './package.js';
import type { Workspace } from './workspace.js';

const RE_EXPORTS = /\bexport\s*(type\s*)?[*{]|\bexports\b/;

/** What one plan knows of the workspace: its packages, its sources and how they are linked. */
export class Project {
  readonly modules = new Modules(this);
  readonly graph = new ImportGraph(this);
  /** Every JavaScript and TypeScript file that is not build output. */
  readonly documents: Document[] = [];
  private readonly packagesByFolder = new Map<string, Package>();
  private readonly searches = new Map<string, Document[]>();
  private readonly reads = new Map<string, Name[]>();
  private readonly importers = new Map<Source, string[]>();
  private readonly barrels = new Map<string, boolean>();
  private allPackages?: Package[];

  constructor(readonly workspace: Workspace) {
    for (const path of workspace.paths) {
      const document = this.isBuildOutput(path) ? undefined : workspace.script(path);
      if (document) this.documents.push(document);
    }
  }

  /** What the project's own compiler wrote. It is made anew from the sources. */
  isBuildOutput(path: string): boolean {
    const outDir = /\.([cm]?js|d\.[cm]?ts)$/.test(path) ? this.modules.configFor(path)?.outDir : undefined;
    return outDir !== undefined && path.startsWith(`${outDir}/`) && outDir !== this.modules.configFor(path)?.rootDir;
  }

  /** Undefined for a file that is missing or cannot be parsed. */
  source(path: string): Source | undefined {
    const document = this.workspace.script(path);
    const parsed = document && parse(document);
    return parsed instanceof Source ? parsed : undefined;
  }

  /** The nearest package at or above the file. */
  packageOf(path: string): Package {
    const folder = posix.dirname(path);
    let pkg = this.packagesByFolder.get(folder);
    if (!pkg) {
      const parent = folder === '.' ? undefined : this.packageOf(folder);
      pkg =
        parent && !this.workspace.paths.has(`${folder}/package.json`)
          ? parent
          : new Package(this.workspace, folder, parent);
      this.packagesByFolder.set(folder, pkg);
    }
    return pkg;
  }

  get packages(): Package[] {
    this.allPackages ??= [
      'package.json',
      ...[...this.workspace.paths].filter((path) => path.endsWith('/package.json')),
    ].map((path) => this.packageOf(path));
    return this.allPackages;
  }

  packageNamed(name: string): Package | undefined {
    return this.packages.find((pkg) => pkg.manifest.name === name);
  }

  /** The files that other packages can import. */
  exportedEntries(pkg: Package): string[] {
    const { main, module, types, exports } = pkg.manifest;
    return leavesOf([main, module, types, exports]).flatMap((entry) => {
      if (!entry.includes('*')) return this.modules.sourceOfEntry(pkg, entry) ?? [];
      return this.documents.map(({ path }) => path).filter((path) => this.packageOf(path) === pkg);
    });
  }

  /** False only for a file that no manifest names and that no import, computed or not, can reach. */
  mayBeLoaded(path: string): boolean {
    const pkg = this.packageOf(path);
    const commands = leavesOf([pkg.manifest.bin, pkg.manifest.scripts]).flatMap((command) => command.split(/[\s'"=]+/));
    const run = commands.filter((word) => /[./]/.test(word)).map((word) => this.modules.sourceOfEntry(pkg, word));
    return (
      this.graph.importersOf(path).length > 0 ||
      [...run, ...this.exportedEntries(pkg)].includes(path) ||
      this.graph.computedLoadersOf(path).length > 0
    );
  }

  /** The files that import `source`, directly or through files that export again. With `names`, those that have one. */
  importersOf(source: Source, names?: string[]): Source[] {
    return this.importingDocuments(source, names).flatMap(({ path }) => this.source(path) ?? []);
  }

  /** The same, before they are parsed. */
  importingDocuments(source: Source, names?: string[]): Document[] {
    let paths = this.importers.get(source);
    if (!paths) {
      const passesOn = (path: string): boolean => path === source.path || this.exportsAgain(path);
      paths = [...closure([source.path], (path) => (passesOn(path) ? this.graph.importersOf(path) : []))].slice(1);
      this.importers.set(source, paths);
    }
    const documents = paths.flatMap((path) => this.workspace.read(path) ?? []);
    return names ? documents.filter((document) => names.some((name) => mayName(document, name))) : documents;
  }

  /** The files that may read a member: in an access, a pattern, an import or an export. */
  readersOf(name: string): Document[] {
    const word = escapeRegExp(name);
    return this.documentsMatching(name, `[.'"]${word}(?![\\w$])|[{,]\\s*${word}\\s*(?:[,}=]|:\\s*[\\w{]+\\s*[,}=])`);
  }

  /** The names by which they do. */
  readsOf(name: string): Name[] {
    let reads = this.reads.get(name);
    if (!reads) {
      const isRead = ({ parent }: Name): boolean =>
        isAccess(parent) || ts.isBindingElement(parent) || ts.isImportSpecifier(parent) || ts.isExportSpecifier(parent);
      reads = this.readersOf(name).flatMap(({ path }) => this.source(path)?.named(name).filter(isRead) ?? []);
      this.reads.set(name, reads);
    }
    return reads;
  }

  /** The files that may have `x.name = …`. */
  writersOf(name: string): Document[] {
    return this.documentsMatching(name, `\\.${escapeRegExp(name)}\\s*(?:\\?\\?|\\|\\|)?=[^=]`);
  }

  assignmentsTo(name: string): Access[] {
    return this.writersOf(name).flatMap(({ path }) => this.source(path)?.accesses(name).filter(assignedTo) ?? []);
  }

  private exportsAgain(path: string): boolean {
    if (!this.barrels.has(path)) this.barrels.set(path, RE_EXPORTS.test(this.workspace.read(path)?.text ?? ''));
    return this.barrels.get(path) === true;
  }

  private documentsMatching(word: string, pattern: string): Document[] {
    let documents = this.searches.get(pattern);
    if (!documents) {
      const expression = new RegExp(pattern);
      documents = this.documents.filter((document) => mayName(document, word) && expression.test(document.text));
      this.searches.set(pattern, documents);
    }
    return documents;
  }
}
