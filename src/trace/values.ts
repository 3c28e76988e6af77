import type { ts } from 'ts-morph';
import type { Source } from '../syntax/source.js';

/** The types that a generic declaration was given. */
export type Bindings = ReadonlyMap<ts.Node, Value[]>;

/**
 * Something of the SDK, by its v2 name and the steps from there: `McpServer` is an instance, `typeof McpServer` the
 * class, and `ServerContext.signal` a member.
 */
export interface SdkValue {
  kind: 'sdk';
  path: string;
  /** Whether it was imported from v1. */
  v1: boolean;
}

/** Something of another package or of the platform, whose module is `global`. */
export interface ExternalValue {
  kind: 'external';
  module: string;
  path: string;
  /** The last call on the way. */
  call?: ts.CallExpression | ts.NewExpression;
}

/** What an expression may be. A promise counts as what it resolves to. */
export type Value =
  | SdkValue
  | ExternalValue
  /** A function, a class, an enum or a literal of the project. */
  | { kind: 'node'; node: ts.Node }
  | { kind: 'instance'; node: ts.ClassLikeDeclaration; bindings: Bindings }
  /** Anything that fits an interface, a type literal or a signature. */
  | { kind: 'declared'; node: ts.Node; bindings: Bindings }
  /** An array, a map, a set or a record. Iterating over a map gives pairs. */
  | { kind: 'collection'; element(key?: string): Value[]; isMap?: boolean }
  | { kind: 'module'; specifier: string; source?: Source; loadedAt?: ts.Node }
  | { kind: 'primitive'; type: 'string' | 'number' | 'boolean' | 'undefined' }
  /** Whatever `region` throws. */
  | { kind: 'caught'; region: ts.Node }
  | { kind: 'unknown' }
  /** What reaches a place whose type does not settle the matter. It takes a search, so it is found on demand. */
  | { kind: 'deferred'; values(): Value[] };

export const NO_BINDINGS: Bindings = new Map();
export const UNKNOWN: Value = { kind: 'unknown' };
/** Comes from a file that the run cannot read: one that is ignored, outside the project, missing or unparsable. */
export const UNREADABLE: Value = { kind: 'unknown' };
/** Comes from a module whose name is computed. */
export const COMPUTED: Value = { kind: 'unknown' };
/** Comes from a mock function, and so exists only in tests. */
export const MOCKED: Value = { kind: 'unknown' };
export const STRING: Value = { kind: 'primitive', type: 'string' };
export const NUMBER: Value = { kind: 'primitive', type: 'number' };
export const BOOLEAN: Value = { kind: 'primitive', type: 'boolean' };
export const UNDEFINED: Value = { kind: 'primitive', type: 'undefined' };

const nodeValues = new WeakMap<ts.Node, Value>();

export function nodeValue(node: ts.Node): Value {
  let value = nodeValues.get(node);
  if (!value) {
    value = { kind: 'node', node };
    nodeValues.set(node, value);
  }
  return value;
}

/** What a step from `value` gives where nothing is known of it. The cause of not knowing is kept. */
export function unknownFrom(value: Value): Value {
  return value.kind === 'unknown' ? value : UNKNOWN;
}

export function deferred(values: () => Value[]): Value {
  return { kind: 'deferred', values };
}

export function collection(element: (key?: string) => Value[], isMap = false): Value {
  return { kind: 'collection', element, isMap };
}

/** Whether a search for what really flows here could add nothing. */
export function isSettled(values: Value[]): boolean {
  const known = values.filter((value) => value !== UNDEFINED);
  return (
    known.length > 0 &&
    known.every(({ kind }) => kind === 'sdk' || kind === 'external' || kind === 'instance' || kind === 'primitive')
  );
}

/** Whether the values are all that can be there. A type that only describes what fits says nothing of that. */
export function isKnown(values: Value[]): boolean {
  return (
    values.some((value) => value.kind !== 'declared' && value !== UNDEFINED) &&
    values.every(({ kind }) => kind !== 'unknown' && kind !== 'deferred' && kind !== 'caught')
  );
}

export function findSdk(values: Value[], path: string | RegExp): SdkValue | undefined {
  return values.find(
    (value): value is SdkValue =>
      value.kind === 'sdk' && (typeof path === 'string' ? value.path === path : path.test(value.path)),
  );
}

export function nodesOf<T extends ts.Node>(values: Value[], test: (node: ts.Node) => node is T): T[] {
  return values.flatMap((value) => (value.kind === 'node' && test(value.node) ? value.node : []));
}

/** Values that stand for the same thing have the same identity. */
export function identityOf(value: Value): unknown {
  if (value.kind === 'sdk') return `${value.v1} ${value.path}`;
  if (value.kind === 'external')
    return value.call && value.path.endsWith(')') ? value.call : `${value.module} ${value.path} ${value.call?.end}`;
  if (value.kind === 'module') return value.loadedAt ?? value.source ?? value.specifier;
  if (value.kind === 'caught') return value;
  if (value.kind === 'instance') return value.bindings.size === 0 ? value.node.members : value;
  return value.kind === 'declared' && value.bindings.size === 0 ? value.node : value;
}

export function distinct(values: Value[]): Value[] {
  return values.length < 2 ? values : [...new Map(values.map((value) => [identityOf(value), value])).values()];
}
