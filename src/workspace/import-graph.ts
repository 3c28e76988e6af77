// Who imports whom, read from the text so that no file has to be parsed for it.

import { posix } from 'node:path';
import type { Document } from '../syntax/source.js';
import type { Project } from './project.js';

const SPECIFIER = /\b(?:from|import|require(?:\.resolve|Actual)?|importActual|mock|doMock)[\s(]*['"`]([^'"`\s]+)['"`]/g;
/** `import()` or `require()` of anything but a plain string, and a bundler's glob. The group is what is known of its start. */
const COMPUTED_LOAD =
  /(?<![\w.$])(?:(?:import|require)\((?:\s|\/\*.*?\*\/)*(?=[^\s)/])(?!(?:'[^']*'|"[^"]*"|`[^`$]*`)\s*[,)])|(?:import\.meta\.glob|require\.context)[^(]*\()(?:['"`]([^'"`$*]*))?/g;
const specifiersByDocument = new WeakMap<Document, string[]>();

export function specifiersIn(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(SPECIFIER), (match) => match[1] as string))];
}

export function specifiersOf(document: Document): string[] {
  let specifiers = specifiersByDocument.get(document);
  if (!specifiers) {
    specifiers = specifiersIn(document.text);
    specifiersByDocument.set(document, specifiers);
  }
  return specifiers;
}

export class ImportGraph {
  private computed?: { path: string; prefix: string }[];
  private importers?: Map<string, string[]>;

  constructor(private readonly project: Project) {}

  importsOf(path: string): string[] {
    const { workspace, modules } = this.project;
    const document = workspace.read(path);
    let paths = document ? workspace.imports.get(document) : [];
    if (document && !paths) {
      paths = specifiersOf(document).flatMap((it) => modules.resolve(it, path) ?? []);
      workspace.imports.set(document, paths);
    }
    return paths ?? [];
  }

  /** The files of its package that load a specifier which they compute, and which may lead to this file. */
  computedLoadersOf(path: string): string[] {
    const { project } = this;
    this.computed ??= project.documents.flatMap((loader) =>
      Array.from(loader.text.matchAll(COMPUTED_LOAD), ([, start = '']) => ({
        path: loader.path,
        // Only a relative start narrows it down, and build output stands for any source.
        prefix:
          start.startsWith('./') && !/\b(dist|build|lib|out)\//.test(start)
            ? posix.join(posix.dirname(loader.path), start)
            : '',
      })),
    );
    const reaches = (it: { path: string; prefix: string }): boolean =>
      it.path !== path &&
      path.startsWith(it.prefix.replace(/^\.\/?$/, '')) &&
      project.packageOf(it.path) === project.packageOf(path);
    return this.computed.filter(reaches).map((it) => it.path);
  }

  importersOf(path: string): string[] {
    if (!this.importers) {
      this.importers = new Map();
      for (const document of this.project.documents) {
        for (const imported of this.importsOf(document.path)) {
          const list = this.importers.get(imported);
          if (list) list.push(document.path);
          else this.importers.set(imported, [document.path]);
        }
      }
    }
    return this.importers.get(path) ?? [];
  }
}

/** `starts` and everything that repeated steps lead to. */
export function closure<T>(starts: Iterable<T>, step: (item: T) => T[]): Set<T> {
  const reached = new Set(starts);
  for (const item of reached) for (const next of step(item)) reached.add(next);
  return reached;
}
