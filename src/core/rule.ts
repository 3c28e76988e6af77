import type { ts } from 'ts-morph';
import type { Edit, Span } from './edits.js';
import type { FileContext } from './file-context.js';
import type { Binding, ImportList } from './import-lists.js';
import type { Source } from './source.js';
import type { Unit } from './unit.js';

/** One place that a rule has something to say about. With no fix, it is left to do unless it is a notice. */
export interface Report {
  at: ts.Node | Span;
  /** The cause, in words that are the same for every place that has it. */
  message: string;
  /** Applied whole or not at all. */
  fix?: Edit[];
  /** What to write. */
  advice?: string;
  notice?: boolean;
  /** The code would break on v2, so it stays on v1 with everything that shares SDK objects with it. */
  blocks?: boolean;
  /** Edits that fix this place alone while the file is still on v1. */
  quickFix?: Edit[];
  /** The new contents of an import list, which the import writer prints. */
  moves?: [ImportList, Binding[]];
}

export interface PackageReport extends Report {
  path: string;
  at: Span;
}

/** The project as the rules on source files leave it. */
export interface Outcome {
  /** The packages that use the SDK and do not stay on v1 as a whole. */
  units: Unit[];
  textOf(path: string): string;
  /** The JavaScript and TypeScript files of a package, new ones included. */
  filesOf(unit: Unit): string[];
  /** The new files that a file now imports. */
  needsOf(path: string): string[];
  /** Whether the report already explains why the file is not done. */
  isSettled(path: string): boolean;
  /** The files that still load v1, with the specifiers by which they do. */
  v1Left(unit: Unit): Map<string, string[]>;
  /** Whether something in the package could not be moved, so that it needs v1 to stay. */
  keepsV1(unit: Unit): boolean;
}

export interface Rule {
  id: string;
  /** One line, in the imperative. */
  summary: string;
  /** What changed in v2 and what the rule does about it, for the docs. */
  details: string;
  /** Text that makes a file worth parsing although it does not name the SDK. */
  trigger?: RegExp;
  /** The same for test files alone. */
  triggerInTests?: RegExp;
  /** Files that the rule has work in although nothing in their text shows it. */
  alsoVisits?(unit: Unit): Iterable<Source>;
  check?(file: FileContext): Iterable<Report>;
  /** For manifests and other files around the code. Runs once all sources are done. */
  checkProject?(outcome: Outcome): Iterable<PackageReport>;
}
