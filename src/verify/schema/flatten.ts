import { isObject, type JsonObject, listOr, objectOr } from '../json.js';

export type Schema = JsonObject;

/** A schema that refers to itself with nothing in between has no meaning to find. */
const DEEPEST = 32;

function resolveRef(ref: string, root: Schema): unknown {
  const steps = ref.split('/').slice(1);
  const keys = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return ref.startsWith('#')
    ? keys.reduce<unknown>((node, key) => (node as JsonObject | undefined)?.[key], root)
    : undefined;
}

function intersect(first: Schema, second: Schema): Schema {
  const merged = { ...first, ...second };
  if (first.properties && second.properties) merged.properties = { ...first.properties, ...second.properties };
  if (first.required && second.required) merged.required = [...listOr(first.required), ...listOr(second.required)];
  if (first.pattern && second.pattern) merged.pattern = [first.pattern, second.pattern].flat();
  return merged;
}

function isOnly(schema: Schema, keyword: string): boolean {
  return keyword in schema && Object.keys(schema).length === 1;
}

/** `null` becomes a flag, literals become one `enum`, and a union of one is that one. */
function flattenUnion(outer: Schema, branches: Schema[]): Schema {
  const parts = branches.flatMap(({ nullable, ...branch }) => {
    if (nullable) outer.nullable = true;
    return isOnly(branch, 'anyOf') ? (branch.anyOf as Schema[]) : [branch];
  });
  const literals = parts.filter((part) => isOnly(part, 'enum')).flatMap((part) => listOr(part.enum));
  // zod 3 writes "may be undefined" as a branch that nothing matches.
  const others = parts.filter((part) => !isOnly(part, 'enum') && !isOnly(part, 'not'));
  const anyOf = literals.length > 0 ? [...others, { enum: literals }] : others;
  return anyOf.length > 1 ? { ...outer, anyOf } : { ...(anyOf[0] ?? { enum: [] }), ...outer };
}

/**
 * The top level of a JSON Schema in one spelling, whatever the draft or generator: no `$ref`, `allOf`, `oneOf`, `const`
 * or list of types. Subschemas are left for the caller to flatten, so a recursive schema is no trouble.
 */
export function flatten(schema: unknown, root: Schema, depth = 0): Schema {
  if (schema === false) return { not: {} };
  if (!isObject(schema) || depth > DEEPEST) return {};
  const inner = (part: unknown): Schema => flatten(part, root, depth + 1);
  const { $schema, $defs, definitions, allOf, anyOf, oneOf, ...own } = schema;
  const target = typeof own.$ref === 'string' ? resolveRef(own.$ref, root) : undefined;
  if (target !== undefined) delete own.$ref;
  if (Array.isArray(own.items)) {
    Object.assign(own, { prefixItems: own.items, items: own.additionalItems });
    delete own.additionalItems;
  }
  if ('const' in own || own.type === 'null') own.enum = [own.const ?? null];
  delete own.const;
  if (Array.isArray(own.enum)) {
    if (own.enum.includes(null)) own.nullable = true;
    own.enum = own.enum.filter((value) => value !== null);
    delete own.type;
  }
  const types = Array.isArray(own.type) ? own.type.map((type) => ({ type })) : undefined;
  if (types) delete own.type;
  const branches = anyOf ?? oneOf ?? types;
  const flat = branches ? flattenUnion(own, listOr(branches).map(inner)) : own;
  const parts = [...(target === undefined ? [] : [target]), ...listOr(allOf)];
  return [...parts.map(inner), flat].reduce(intersect);
}

export function propertiesOf(schema: Schema): JsonObject {
  return objectOr(schema.properties);
}

/** How v1 lists a tool that has no schema, and also one whose root is a union or is refined. */
export function isEmptyObject(schema: Schema): boolean {
  return Object.keys(propertiesOf(schema)).length === 0 && !schema.anyOf && !schema.oneOf && !schema.allOf;
}
