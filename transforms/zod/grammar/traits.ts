// What the grammar knows about a schema, and how each way to build one changes that.
import type { ts } from 'ts-morph';
import { Some } from './constants.js';

/** Nothing that a schema is sure to accept. */
export const REFUSED = Symbol('refused');
/** What a function of the project has made of a value. */
export const CHANGED = new Some('unknown');

export type Fields = Map<string, Traits | undefined>;

export interface Traits {
  /** The function that made it, for as long as the methods of that type still apply. */
  kind: string;
  /** What zod 3 does where the key is absent. Most differences from zod 4 are in how these combine. */
  missing: 'refused' | 'kept' | 'filled';
  /** What parsing a constant gives. */
  parse(value: unknown): unknown;
  /** The schemas that it is made of. Undefined for one that cannot be traced. */
  parts(): (Traits | undefined)[];
  /** Undefined unless all of them are known. */
  fields?(): Fields | undefined;
  isDescribed?: boolean;
  /** Set where zod 4 parses the same, but cannot advertise the schema or advertises another. */
  unlisted?: { at: ts.Node; what: string; asInput: boolean };
}

export function leaf(kind: string, accepts: (value: unknown) => boolean = () => false): Traits {
  return { kind, missing: 'refused', parse: (value) => (accepts(value) ? value : REFUSED), parts: () => [] };
}

export function primitive(type: string): Traits {
  return leaf(type, (value) => (value instanceof Some ? value.type : typeof value) === type);
}

/** The same type, with one more step at the end of parsing. */
export function followedBy(inner: Traits, step: (value: unknown) => unknown): Traits {
  const parse = (value: unknown): unknown => {
    const parsed = inner.parse(value);
    return parsed === REFUSED ? REFUSED : step(parsed);
  };
  return { ...inner, parse };
}

/** A schema around another, which has none of the methods of that one's type. */
export function around(inner: Traits | undefined, kind: string, changes: Partial<Traits> = {}): Traits {
  const parse = (value: unknown): unknown => (inner ? inner.parse(value) : REFUSED);
  return { kind, missing: inner?.missing ?? 'refused', parse, parts: () => [inner], ...changes };
}

export function listOf(element: Traits | undefined): Traits {
  const parse = (value: unknown): unknown => {
    const items = Array.isArray(value)
      ? value.map((it) => (element && it !== undefined ? element.parse(it) : REFUSED))
      : [REFUSED];
    return items.includes(REFUSED) ? REFUSED : items;
  };
  return around(element, 'array', { missing: 'refused', parse });
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

export function objectOf(fields: () => Fields | undefined, parts?: Traits['parts']): Traits {
  const parse = (value: unknown): unknown => {
    const known = fields();
    if (!known || !isRecord(value) || Object.keys(value).some((key) => !known.has(key))) return REFUSED;
    const fits = ([key, field]: [string, Traits | undefined]): boolean =>
      key in value
        ? value[key] !== undefined && field !== undefined && field.parse(value[key]) !== REFUSED
        : field !== undefined && field.missing !== 'refused';
    return [...known].every(fits) ? CHANGED : REFUSED;
  };
  return {
    kind: 'object',
    missing: 'refused',
    parse,
    fields,
    parts: parts ?? (() => [...(fields()?.values() ?? [undefined])]),
  };
}

/** For an expression that may be any of several schemas. */
export function anyOf(options: (Traits | undefined)[]): Traits | undefined {
  const [first] = options;
  if (options.length === 1 || !first) return first;
  if (options.some((it) => it?.missing !== first.missing)) return undefined;
  const kind = options.every((it) => it?.kind === first.kind) ? first.kind : 'mixed';
  const isDescribed = options.some((it) => it?.isDescribed);
  return { ...leaf(kind), missing: first.missing, isDescribed, parts: () => options };
}
