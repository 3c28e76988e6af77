import { ts } from 'ts-morph';
import { dropTest, type Edit, insert, type Span } from '../edit/edits.js';
import { Layout } from '../edit/layout.js';
import { isNameTaken } from '../syntax/scope.js';
import { isTestPath, type Source } from '../syntax/source.js';
import type { Tracer } from '../trace/index.js';
import { Imports } from './imports.js';
import type { Subproject } from './subproject.js';

const TEST_LIBRARIES = ['vitest', '@jest/globals', 'sinon', 'node:test'];

/** What a rule gets for one file: the file, the ways to ask about it, and the ways to add to it. */
export class FileContext {
  readonly trace: Tracer;
  readonly imports = new Imports(this);
  readonly isTest: boolean;
  /** The fixes so far. */
  readonly edits: Edit[] = [];
  private readonly helpers = new Map<string, { name: string; code: string }>();
  private knownLayout?: Layout;
  private drops?: { count: number; test: (place: ts.Node | Span) => boolean };

  constructor(
    readonly source: Source,
    readonly subproject: Subproject,
  ) {
    this.trace = subproject.trace;
    this.isTest =
      isTestPath(source.path) ||
      TEST_LIBRARIES.some((name) => source.named(name).some(({ parent }) => ts.isImportDeclaration(parent)));
  }

  get layout(): Layout {
    this.knownLayout ??= new Layout(this.source);
    return this.knownLayout;
  }

  /** Whether a fix of an earlier rule leaves this place out. */
  isDropped(place: ts.Node | Span): boolean {
    if (this.drops?.count !== this.edits.length) this.drops = { count: this.edits.length, test: dropTest(this.edits) };
    return this.drops.test(place);
  }

  /** The first of `wanted` that clashes with nothing in `within`, or else a name like the first. */
  freeName(
    wanted: string | string[],
    within: ts.Node = this.source.tree,
    isReserved: (name: string) => boolean = () => false,
  ): string {
    const isFree = (name: string): boolean =>
      !isReserved(name) && !(ts.isClassLike(within) ? this.source.named(name).length > 0 : isNameTaken(name, within));
    const names = [wanted].flat();
    let name = names.find(isFree);
    for (let count = 2; name === undefined; count++) name = [`${names[0]}${count}`].find(isFree);
    return name;
  }

  /** `annotation` in TypeScript, and nothing in JavaScript. */
  typed(annotation: string): string {
    return this.source.isTypeScript ? annotation : '';
  }

  /** A doc comment, with `tags` where TypeScript checks this file as JavaScript. */
  doc(text: string, ...tags: string[]): string {
    const { path, isTypeScript, text: code } = this.source;
    const config = this.subproject.project.modules.configFor(path);
    const isChecked = config?.json.compilerOptions?.checkJs === true || code.includes('@ts-check');
    const lines = [...text.split('\n'), ...(isChecked && !isTypeScript ? tags : [])];
    return lines.length === 1 ? `/** ${text} */` : `/**\n${lines.map((line) => ` * ${line}\n`).join('')} */`;
  }

  /** Declares a function at the end of the file, if a fix comes to use it, and returns its name. */
  helper(wanted: string, code: (name: string) => string): string {
    let helper = this.helpers.get(wanted);
    if (!helper) {
      const name = this.freeName(wanted);
      helper = { name, code: code(name) };
      this.helpers.set(wanted, helper);
    }
    return helper.name;
  }

  /** Whether the text that the fixes write holds this name. */
  writes(name: string): boolean {
    const word = new RegExp(`(?<![\\w$]|(?<!\\.\\.)\\.)${name.replaceAll('$', '\\$')}(?![\\w$])`);
    return this.edits.some(({ parts }) => parts.some((part) => typeof part === 'string' && word.test(part)));
  }

  /** Adds the helpers that the fixes use. A helper may use one that was asked for before it. */
  addHelpers(): void {
    const { text } = this.source;
    for (const { name, code } of [...this.helpers.values()].reverse()) {
      if (this.writes(name)) this.edits.push(insert(text.trimEnd().length, this.layout.code(`\n\n${code}`)));
    }
  }
}
