import { isDeepStrictEqual } from 'node:util';

export type JsonObject = Record<string, unknown>;

export interface Change {
  field: string;
  before: unknown;
  after: unknown;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOr(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listOr(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function fieldOf(parent: string, key: string | number): string {
  if (typeof key === 'number') return `${parent}[${key}]`;
  return parent && key ? `${parent}${key.startsWith('[') ? '' : '.'}${key}` : parent + key;
}

export function keysOfBoth(before: JsonObject, after: JsonObject): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])];
}

/** The innermost places at which two values differ. The order of keys does not count. */
export function changesBetween(before: unknown, after: unknown, field = ''): Change[] {
  if (isObject(before) && isObject(after)) {
    return keysOfBoth(before, after).flatMap((key) => changesBetween(before[key], after[key], fieldOf(field, key)));
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return before.flatMap((item, index) => changesBetween(item, after[index], fieldOf(field, index)));
  }
  return isDeepStrictEqual(before, after) ? [] : [{ field, before, after }];
}

/** A copy with `change` applied to every string, keys included. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as Value;
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)]),
  ) as Value;
}
