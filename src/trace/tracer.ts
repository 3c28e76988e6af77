import type { ts } from 'ts-morph';
import type { Project } from '../workspace/project.js';
import { typeValues } from './annotations.js';
import { Checker } from './checker.js';
import { declarationValues } from './declarations.js';
import { expectedAt } from './expectations.js';
import { expressionValues } from './expressions.js';
import { usesOf } from './flow.js';
import { elementOf, iterated, memberOf } from './members.js';
import { Memo } from './memo.js';
import { Reads } from './reads.js';
import { type Registration, readRegistration } from './registration.js';
import { deferred, distinct, findSdk, isSettled, NO_BINDINGS, type SdkValue, UNKNOWN, type Value } from './values.js';

// A structure that holds parts of itself, such as a JSON Schema that is rewritten in place, gives ever new searches.
const MAX_SEARCHES = 20_000;
const MAX_OPEN_SEARCHES = 40;

/**
 * Finds out what a value is by following it through the project: by its type where one is written, and by what flows
 * there where none is. It parses a file only when a question leads into it.
 */
export class Tracer {
  readonly memo = new Memo();
  readonly checker: Checker;
  private readonly readsByName = new Map<string, Reads>();
  private openSearches = 0;
  private searchesLeft = 0;
  private readonly beingRead: Value[] = [];

  /** What an expression is, with searches left for later. */
  readonly shallow = this.memo.cached((node: ts.Node) => distinct(expressionValues(this, node)), [UNKNOWN]);
  readonly declaration = this.memo.cached((node: ts.Node) => distinct(declarationValues(this, node)), [UNKNOWN]);
  /** What a type annotation allows. */
  readonly type = this.memo.cached((node: ts.Node) => typeValues(this, node, NO_BINDINGS));
  /** The type that the place of an expression asks for. */
  readonly expected = this.memo.cached((node: ts.Node) => expectedAt(this, node));
  /** The expressions and binding patterns that the value of a node reaches, itself included. */
  readonly uses = this.memo.cached((node: ts.Node) => usesOf(this, node));

  private readonly forced = this.memo.cached(
    (value: Value) => (value.kind === 'deferred' ? this.expand(value.values()) : [value]),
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

  /** The thing of the SDK with this path, if the expression may be it. */
  sdk(node: ts.Node, path: string | RegExp): SdkValue | undefined {
    return findSdk(this.shallow(node), path) ?? findSdk(this.values(node), path);
  }

  /** What each argument of a call to `tool`, `registerTool` or one of their siblings is. */
  registration(call: ts.CallExpression): Registration | undefined {
    return this.registrations(call)[0];
  }

  /** The reads of a member with this name, anywhere in the project. */
  reads(name: string): Reads {
    const reads = this.readsByName.get(name) ?? new Reads(this, name, this.project.readsOf(name));
    this.readsByName.set(name, reads);
    return reads;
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
    if (this.openSearches++ === 0) this.searchesLeft = MAX_SEARCHES;
    const force = (value: Value): Value[] =>
      this.searchesLeft-- > 0 && this.openSearches < MAX_OPEN_SEARCHES ? this.forced(value) : [UNKNOWN];
    const expanded = distinct(values.flatMap((value) => (value.kind === 'deferred' ? force(value) : value)));
    this.openSearches--;
    return expanded;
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
    this.beingRead.push(value);
    const result = read();
    this.beingRead.pop();
    return result;
  }
}
