// What v1 would take an argument of `tool()` and its siblings for.
import { ts } from 'ts-morph';
import { ANNOTATION_KEYS } from '../sdk/protocol.js';
import { isFunction, keyOf, propertyValue } from '../syntax/nodes.js';
import { declaredMembers } from './members.js';
import type { Tracer } from './tracer.js';
import { type ExternalValue, STRING, UNDEFINED, type Value } from './values.js';

/** `standard` is a schema that v2 takes as it is; `data` is an object that is none of the others, such as JSON Schema. */
export type ArgumentKind =
  'text' | 'shape' | 'schema' | 'standard' | 'annotations' | 'function' | 'template' | 'data' | 'undefined' | 'unknown';

export function isZod(value: Value): value is ExternalValue {
  return value.kind === 'external' && /^zod($|\/)/.test(value.module);
}

const isCoreSchema = (value: Value): boolean =>
  value.kind === 'sdk' && /^(typeof (\w+Schema\b|completable)|completable|AnySchema|AnyObjectSchema)/.test(value.path);
const isSchema = (value: Value): boolean => isZod(value) || isCoreSchema(value);

function literalKind(trace: Tracer, literal: ts.ObjectLiteralExpression, depth: number): ArgumentKind {
  if (literal.properties.some((property) => keyOf(property.name) === '~standard')) return 'standard';
  const kinds = new Set<ArgumentKind>();
  for (const property of literal.properties) {
    const node = propertyValue(property);
    if (ts.isSpreadAssignment(property)) {
      for (const kind of depth < 4 ? kindsOf(trace, trace.shallow(node), depth + 1) : []) kinds.add(kind);
      continue;
    }
    if (trace.shallow(node).some(isSchema)) return 'shape';
    const values = trace.values(node).filter((value) => value !== UNDEFINED);
    if (values.some(isSchema)) return 'shape';
    const isPlain = (value: Value): boolean => value.kind === 'primitive' || value.kind === 'node';
    if (ANNOTATION_KEYS.has(keyOf(property.name) ?? ''))
      kinds.add(values.some(isPlain) || keyOf(property.name) !== 'title' ? 'annotations' : 'unknown');
    else if (!values.some(isPlain)) kinds.add('shape');
    else
      kinds.add(values.some((it) => it.kind === 'node' && !ts.isLiteralExpression(it.node)) ? 'data' : 'annotations');
  }
  // Spreading an empty object says nothing about the rest.
  if (kinds.has('annotations') && !kinds.has('data')) return 'annotations';
  return (['data', 'shape', 'unknown'] as const).find((kind) => kinds.has(kind)) ?? 'shape';
}

function kindOf(trace: Tracer, value: Value, depth: number): ArgumentKind {
  if (value === UNDEFINED) return 'undefined';
  if (value === STRING) return 'text';
  if (isSchema(value))
    return /(\.shape|RawShape<>|\$?ZodShape<>)$/.test((value as ExternalValue).path) ? 'shape' : 'schema';
  switch (value.kind) {
    case 'sdk':
      if (/^ToolAnnotations$|\.annotations$/.test(value.path)) return 'annotations';
      if (value.path === 'ZodRawShapeCompat') return 'shape';
      if (value.path.startsWith('Handler')) return 'function';
      if (value.path === 'ResourceTemplate') return 'template';
      if (/^(StandardSchema|fromJsonSchema)/.test(value.path)) return 'standard';
      return /\.(description|name|title|uri)$/.test(value.path) ? 'text' : 'unknown';
    case 'node':
      if (ts.isStringLiteralLike(value.node)) return 'text';
      if (ts.isObjectLiteralExpression(value.node)) return literalKind(trace, value.node, depth);
      return isFunction(value.node) ? 'function' : 'unknown';
    case 'collection':
      return trace.expand(value.element()).some(isSchema) ? 'shape' : 'unknown';
    case 'declared': {
      if (ts.isFunctionLike(value.node)) return 'function';
      if (trace.anyElement([value]).some(isSchema)) return 'shape';
      const keys = declaredMembers(value.node).map((member) => keyOf(member.name) ?? '');
      return keys.length > 0 && keys.every((key) => ANNOTATION_KEYS.has(key)) ? 'annotations' : 'unknown';
    }
    default:
      return 'unknown';
  }
}

/** Searches only where the written types leave it open. `unknown` is in the set only if nothing else is known. */
export function kindsOf(trace: Tracer, values: Value[], depth = 0): Set<ArgumentKind> {
  const classify = (list: Value[]): Set<ArgumentKind> =>
    new Set(list.map((value) => kindOf(trace, value, depth)).filter((kind) => kind !== 'unknown'));
  const isOpen = (kinds: Set<ArgumentKind>): boolean => kinds.size === (kinds.has('undefined') ? 1 : 0);
  let kinds = classify(values);
  if (isOpen(kinds)) kinds = classify(trace.expand(values));
  return isOpen(kinds) && !(values.length > 0 && values.every((value) => value === UNDEFINED))
    ? kinds.add('unknown')
    : kinds;
}
