import { isDeepStrictEqual } from 'node:util';
import { type Change, changesBetween, fieldOf, isObject, keysOfBoth, listOr, objectOr } from '../json.js';
import { flatten, propertiesOf, type Schema } from './flatten.js';
import { acceptSameStrings } from './patterns.js';

const ONE_SCHEMA = ['items', 'additionalProperties', 'propertyNames', 'contains', 'not'];
const SCHEMA_LISTS = ['anyOf', 'prefixItems'];
const SCHEMA_MAPS = ['properties', 'patternProperties'];

export interface SchemaComparison {
  changes: Change[];
  /** The keywords that differ in a way that the move from v1 to v2 explains. */
  expected: string[];
  /** What zod 4 may only list differently: a default after a transform, or `catch()`. Only calls can tell. */
  doubtful: Change[];
}

function isAnything(schema: unknown): boolean {
  return schema === true || isDeepStrictEqual(schema, {});
}

function sorted(values: unknown): unknown[] {
  return [...new Set(listOr(values).map((value) => JSON.stringify(value)))].sort().map((text) => JSON.parse(text));
}

/** Drops each keyword that says nothing, and gives sets one order. */
function essence(flat: Schema): Schema {
  const schema = { ...flat };
  const drop = (keyword: string, saysNothing: boolean): boolean => saysNothing && delete schema[keyword];
  for (const keyword of ['enum', 'required']) if (schema[keyword]) schema[keyword] = sorted(schema[keyword]);
  drop('required', listOr(schema.required).length === 0);
  drop('properties', Object.keys(propertiesOf(schema)).length === 0);
  drop('additionalProperties', isAnything(schema.additionalProperties));
  drop('items', isAnything(schema.items));
  drop('propertyNames', isDeepStrictEqual(schema.propertyNames, { type: 'string' }));
  if (isObject(schema.propertyNames)) schema.propertyNames = { type: 'string', ...schema.propertyNames };
  drop('minLength', schema.minLength === 0);
  drop('minItems', schema.minItems === 0);
  drop('minimum', Number(schema.exclusiveMinimum) >= Number(schema.minimum));
  drop('maximum', Number(schema.exclusiveMaximum) <= Number(schema.maximum));
  drop('exclusiveMinimum', Number(schema.minimum) > Number(schema.exclusiveMinimum));
  drop('exclusiveMaximum', Number(schema.maximum) < Number(schema.exclusiveMaximum));
  return schema;
}

function patternsOf({ pattern }: Schema): string[] {
  return [pattern ?? []].flat().map(String);
}

/** How zod 4 lists, for each keyword, what zod 3 listed in another way. */
const RESPELLINGS: Record<string, (before: Schema, after: Schema) => boolean> = {
  // zod 3 said `false` of objects that only drop unknown keys. Calls tell those from strict ones.
  additionalProperties: (before, after) =>
    (before.additionalProperties === false && after.additionalProperties === undefined) ||
    (before.additionalProperties === undefined && after.additionalProperties === false && !after.properties),
  minimum: (before, after) => before.minimum === undefined && after.minimum === Number.MIN_SAFE_INTEGER,
  maximum: (before, after) => before.maximum === undefined && after.maximum === Number.MAX_SAFE_INTEGER,
  pattern: (before, after) =>
    (before.format !== undefined && patternsOf(before).every((pattern) => patternsOf(after).includes(pattern))) ||
    (before.contentEncoding !== undefined && before.pattern === undefined) ||
    acceptSameStrings(patternsOf(before), patternsOf(after)),
  // zod 4 names the check that a pattern stands for, and leaves out a format that its pattern is wider than.
  format: (before, after) =>
    after.pattern !== undefined && (before.format === undefined || (before.format === 'time' && !after.format)),
  readOnly: (before) => before.readOnly === undefined,
  minItems: (before, after) => before.prefixItems !== undefined && (!before.minItems || !after.minItems),
  maxItems: (before, after) => before.prefixItems !== undefined && (!before.maxItems || !after.maxItems),
  items: (before, after) => before.prefixItems !== undefined && before.items === undefined && after.items === false,
};

/** Compares two JSON Schemas by meaning. `isRespelled`: zod generated them on different sides of the move to v2. */
export function compareSchemas(
  beforeRoot: Schema,
  afterRoot: Schema,
  field: string,
  isRespelled: boolean,
): SchemaComparison {
  const result: SchemaComparison = { changes: [], expected: [], doubtful: [] };
  const visited = new Map<unknown, Set<unknown>>();

  const compareKeyword = (keyword: string, before: unknown, after: unknown, at: string): void => {
    if (SCHEMA_MAPS.includes(keyword)) {
      const [was, is] = [objectOr(before), objectOr(after)];
      for (const name of keysOfBoth(was, is)) compare(was[name], is[name], fieldOf(at, name));
    } else if (SCHEMA_LISTS.includes(keyword) && listOr(before).length === listOr(after).length) {
      for (const [index, item] of listOr(before).entries()) compare(item, listOr(after)[index], fieldOf(at, index));
    } else if (ONE_SCHEMA.includes(keyword) && isObject(before) && isObject(after)) {
      compare(before, after, at);
    } else if (keyword === 'default' && isRespelled && (before === undefined || after === undefined)) {
      result.doubtful.push({ field: at, before, after });
    } else if (keyword === 'enum' || keyword === 'required') {
      const list = keyword === 'required' && isRespelled ? result.doubtful : result.changes;
      if (!isDeepStrictEqual(before, after)) list.push({ field: at, before, after });
    } else {
      result.changes.push(...changesBetween(before, after, at));
    }
  };

  const compare = (rawBefore: unknown, rawAfter: unknown, at: string): void => {
    if (rawBefore === undefined || rawAfter === undefined) {
      result.changes.push({ field: at, before: rawBefore, after: rawAfter });
      return;
    }
    const partners = visited.get(rawBefore) ?? new Set();
    if (partners.has(rawAfter)) return;
    visited.set(rawBefore, partners.add(rawAfter));
    const [before, after] = [essence(flatten(rawBefore, beforeRoot)), essence(flatten(rawAfter, afterRoot))];
    for (const keyword of keysOfBoth(before, after)) {
      const isSame = isDeepStrictEqual(before[keyword], after[keyword]);
      if (!isSame && isRespelled && RESPELLINGS[keyword]?.(before, after)) result.expected.push(keyword);
      else compareKeyword(keyword, before[keyword], after[keyword], fieldOf(at, keyword));
    }
  };

  compare(beforeRoot, afterRoot, field);
  return result;
}
