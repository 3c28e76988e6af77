// Who imports whom, read from the text so that no file has to be parsed for it.

import type { Document } from '../syntax/source.js';
import type { Project } from './project.js';

const SPECIFIER = /\b(?:from|import|require(?:\.resolve|Actual)?|importActual|mock|doMock)[\s(]*['"`]([^'"`\s]+)['"`]/g;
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
  private importers?: Map<string, string[]>;

  constructor(private readonly project: Project) {}

  importsOf(path: string): string[] {
    const document = this.project.workspace.read(path);
    return (document ? specifiersOf(document) : []).flatMap(
      (specifier) => this.project.modules.resolve(specifier, path) ?? [],
    );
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
