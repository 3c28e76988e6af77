import type { ts } from 'ts-morph';
import { SCOPE } from '../sdk/packages.js';
import { type Document, isParsed } from '../syntax/source.js';
import type { Project } from '../workspace/project.js';
import { typeValues } from './annotations.js';
import { Budget } from './budget.js';
import { Checker } from './checker.js';
import { declarationValues } from './declarations.js';
import { expectedAt } from './expectations.js';
import { expressionValues } from './expressions.js';
import { type Flow, flowOf } from './flow.js';
import { elementOf, iterated, memberOf } from './members.js';
import { Memo } from './memo.js';
import { Reads } from './reads.js';
import { type Registration, readRegistration } from './registration.js';
import { deferred, distinct, findSdk, isSettled, NO_BINDINGS, type SdkValue, UNKNOWN, type Value } from './values.js';

/** Three answers, since a search may end without one. */
export type Verdict = 'yes' | 'no' | 'cannot-tell';

/** Looking through the text of this many files costs about one step. */
const FILES_PER_STEP = 10;
const PARSED_CHARACTERS_PER_STEP = 200;

/**
 * Finds out what a value is by following it through the project: by its type where one is written, and by what flows
 * there where none is. It parses a file only when a question leads into it.
 */
export class Tracer {
  readonly budget = new Budget(() => this.project.documents.filter(({ text }) => text.includes(SCOPE)).length);
  readonly memo = new Memo(this.budget);
  readonly checker: Checker;
  private readonly readsByName = new Map<string, Reads>();
  private readonly beingRead: Value[] = [];

  /** What an expression is, with searches left for later. */
  readonly shallow = this.memo.cached((node: ts.Node) => distinct(expressionValues(this, node)), [UNKNOWN]);
  readonly declaration = this.memo.cached((node: ts.Node) => distinct(declarationValues(this, node)), [UNKNOWN]);
  /** What a type annotation allows. */
  readonly type = this.memo.cached((node: ts.Node) => typeValues(this, node, NO_BINDINGS));
  /** The type that the place of an expression asks for. */
  readonly expected = this.memo.cached((node: ts.Node) => expectedAt(this, node));
  private readonly flows = this.memo.cached((node: ts.Node) => [flowOf(this, node)]);
  /** The uses alone, for whoever does nothing that needs all of them. */
  readonly uses = (node: ts.Node): ts.Node[] => this.flows(node)[0]?.uses ?? [];

  private readonly isForced = new WeakSet<Value>();
  private readonly forced = this.memo.cached(
    (value: Value) => {
      const values = value.kind === 'deferred' ? this.expand(value.values()) : [value];
      if (this.memo.restsOnNothing) this.isForced.add(value);
      return values;
    },
    [UNKNOWN],
  );
  private readonly registrations = this.memo.cached((call: ts.CallExpression) => [readRegistration(this, call)]);

  constructor(readonly project: Project) {
    this.checker = new Checker(project);
  }

  /** Everything that an expression may be. None means that nothing is known. */
  values(node: ts.Node): Value[] {
    return this.expand(this.shallow(node));
  }

  /** Where the value of a node goes, and where it leaves our sight. */
  flow(node: ts.Node): Flow {
    return this.flows(node)[0] ?? { uses: [], escapes: this.budget.isTooDeep ? [{ at: node, whole: node }] : [] };
  }

  /** The thing of the SDK with this path, if the expression may be it. */
  sdk(node: ts.Node, path: string | RegExp): SdkValue | undefined {
    return findSdk(this.shallow(node), path) ?? findSdk(this.values(node), path);
  }

  /** What each argument of a call to `tool`, `registerTool` or one of their siblings is. */
  registration(call: ts.CallExpression): Registration | undefined {
    return this.registrations(call)[0];
  }

  /** The reads of a member with this name, anywhere in the project. Undefined where the budget does not reach that far. */
  reads(name: string): Reads | undefined {
    let reads = this.readsByName.get(name);
    if (!reads && this.affords(() => this.project.readersOf(name))) {
      reads = new Reads(this, name, this.project.readsOf(name));
      this.readsByName.set(name, reads);
    }
    return reads;
  }

  /** Pays for looking through the project for some files, and for parsing those. */
  affords(search: () => Document[]): boolean {
    return this.budget.spend(this.project.documents.length / FILES_PER_STEP) && this.affordsParsing(search());
  }

  affordsParsing(documents: Document[]): boolean {
    const characters = documents.reduce((sum, it) => sum + (isParsed(it) ? 0 : it.text.length), 0);
    return characters === 0 || this.budget.spend(characters / PARSED_CHARACTERS_PER_STEP);
  }

  member(values: Value[], name: string): Value[] {
    return this.step(values, (value) => this.guarded(value, () => memberOf(this, value, name)));
  }

  anyElement(values: Value[]): Value[] {
    return this.step(values, (value) => this.guarded(value, () => elementOf(this, value)));
  }

  /** What a loop over the values sees. */
  iterate(values: Value[]): Value[] {
    return this.step(values, (value) => this.guarded(value, () => iterated(this, value)));
  }

  expand(values: Value[]): Value[] {
    if (!values.some((value) => value.kind === 'deferred')) return values;
    const force = (value: Value): Value[] =>
      this.budget.allows() || this.isForced.has(value) ? this.forced(value) : [UNKNOWN];
    return this.budget.step(() =>
      distinct(values.flatMap((value) => (value.kind === 'deferred' ? force(value) : value))),
    );
  }

  /** Takes one step from each value, such as reading a member. A search stays put off, or is dropped if not needed. */
  step(values: Value[], take: (value: Value) => Value[]): Value[] {
    const now = values.flatMap((value) => (value.kind === 'deferred' ? [] : take(value)));
    const later = values.filter((value) => value.kind === 'deferred');
    if (later.length === 0 || isSettled(now)) return now;
    return [...now, deferred(() => this.expand(later).flatMap(take))];
  }

  /** An object can be spread into itself, and a list can hold its own elements. */
  private guarded(value: Value, read: () => Value[]): Value[] {
    if (this.beingRead.filter((it) => it === value).length > 1) return [];
    if (this.budget.isTooDeep) return [UNKNOWN];
    this.beingRead.push(value);
    try {
      return this.budget.step(read);
    } finally {
      this.beingRead.pop();
    }
  }
}
