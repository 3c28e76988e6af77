import type { ts } from 'ts-morph';
import type { Edit, Span } from '../edit/edits.js';
import type { Binding, ImportList } from '../edit/import-lists.js';
import type { PlanOptions } from '../plan/plan.js';
import type { Source } from '../syntax/source.js';
import type { CompileError } from '../typecheck/compile-errors.js';
import type { FileContext } from './file-context.js';
import type { Subproject } from './subproject.js';

/** One place that a rule has something to say about. With no fix, it is left to do unless it is a notice. */
export interface Report {
  at: ts.Node | Span;
  /** The cause, in words that are the same for every place that has it. */
  message: string;
  /** A stable id of the cause, for a rule that has several. */
  cause?: string;
  /** Applied whole or not at all. */
  fix?: Edit[];
  /** What to write. */
  advice?: string;
  notice?: boolean;
  /**
   * Whether the code stays on v1, with everything that shares SDK objects with it. That is the default for whatever is left
   * to do, so false is a claim that the code works as it is on v2. A conversion that is not made changes nothing, and there
   * the default is false.
   */
  blocks?: boolean;
  /** Edits that fix this place alone while the file is still on v1. */
  quickFix?: Edit[];
  /** The new contents of an import list, which the import writer prints. */
  moves?: [ImportList, Binding[]];
}

export interface PackageReport extends Report {
  path: string;
  at: Span;
  /** The whole file goes. Only for a file that we generated. */
  deletes?: boolean;
}

export interface NodeReport extends Report {
  at: ts.Node;
}

/** What a rule gets that changes several files at once. They are on v2 already, and no other rule edits them meanwhile. */
export interface ConversionContext {
  subproject: Subproject;
  fileOf(node: ts.Node): FileContext;
  /** Files that did not compile after an earlier try, with the compiler's message. A change to one has to be given up. */
  rejected: ReadonlyMap<string, string>;
}

/** Made in all its files or in none. Imports, helpers and generated modules are added as for any other fix. */
export interface Conversion {
  /** Their `fix` only marks them as fixed. */
  reports: NodeReport[];
  edits: Map<Source, Edit[]>;
}

/** An edit in the file of a node, made only once it is wanted, since it may add imports there. */
export type Change = [ts.Node, (file: FileContext) => Edit];

/** A place that the compiler objects to. All errors whose repair has the same place go or stay together. */
export interface Repair {
  at: ts.Node;
  message: string;
  /** From the neatest to the bluntest. The first that makes the errors go, and brings no others, is kept. */
  ways: Change[][];
}

export interface MigratedExample {
  text: string;
  /** The generated files that it imports. */
  needs: string[];
  /** Why it is not done, if it is not. */
  obstacle?: string;
}

/** The project as the rules on source files leave it. */
export interface MigratedProject {
  /** The packages that use the SDK and do not stay on v1 as a whole. */
  subprojects: Subproject[];
  textOf(path: string): string;
  /** The JavaScript and TypeScript files of a package, new ones included. */
  filesOf(subproject: Subproject): string[];
  /** The new files that a file now imports. */
  needsOf(path: string): string[];
  /** Whether the file stays on v1. */
  isHeld(path: string): boolean;
  /** Whether the report already explains why the file is not done. */
  isSettled(path: string): boolean;
  /** The files that still load v1, with the specifiers by which they do. */
  v1Left(subproject: Subproject): Map<string, string[]>;
  /** The errors that the compiler finds inside v2's own declarations, once it has run. */
  declarationErrors: CompileError[];
  /** Whether something in the package could not be moved, so that it needs v1 to stay. */
  keepsV1(subproject: Subproject): boolean;
  /** What the rules on source files make of these files, apart from the project. Those with nothing to change are left out. */
  migrateExamples(files: Map<string, string>): Map<string, MigratedExample>;
}

export interface Rule {
  id: string;
  /** One line, in the imperative. */
  summary: string;
  /** What changed in v2 and what the rule does about it, for the docs. */
  details: string;
  /** The ids of the rules whose fixes this one asks about, through `isDropped`. `all`: those that do not say the same. */
  after?: string[] | 'all';
  /** Every rule sees the files that import the SDK or register and call its handlers. This text gives it further ones. */
  trigger?: RegExp;
  /** The same for test files alone. */
  triggerInTests?: RegExp;
  /** Files that the rule has work in although nothing in their text shows it. */
  alsoVisits?(subproject: Subproject): Iterable<Source>;
  check?(file: FileContext): Iterable<Report>;
  /** Whether `convert` may have work in a subproject, judged by the text of a file of it that is no test. */
  mayConvert?(text: string, options: PlanOptions): boolean;
  /** For changes that span files. It gets a pass of its own, on the text that the passes before it leave. */
  convert?(context: ConversionContext): Conversion;
  /** For an error in the migrated text, which points at `node`. */
  repair?(node: ts.Node, error: CompileError, file: FileContext): Repair | undefined;
  /** For manifests and other files around the code. Runs once all sources are done. */
  checkProject?(migrated: MigratedProject): Iterable<PackageReport>;
}
