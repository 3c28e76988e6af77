import { listOr } from '../json.js';
import { flatten, propertiesOf, type Schema } from './flatten.js';
import { FORMAT_VALUES } from './formats.js';
import { matchesAll, stringsMatching } from './patterns.js';

/** Longer strings and lists than this are not sent. */
export const LONGEST = 100_000;
/** Below this depth only what is required is filled in, which ends a recursive schema. */
export const FULL_DEPTH = 4;
const DEEPEST = 12;

/** A refinement does not show in a schema, so plain strings are tried in several guises. The first has both cases. */
const GUISES = ['Sample', 'sample', '12', ...['uri', 'date', 'date-time', 'uuid', 'email'].map(firstOf), '{}'];

export const GUISE_COUNT = GUISES.length;

export interface Style {
  /** Which of several valid values to take. */
  guise: number;
  /** Leave out what is optional. */
  isMinimal: boolean;
}

function firstOf(format: string): string {
  return FORMAT_VALUES[format]?.[0] ?? '';
}

export function formatOf(schema: Schema): string {
  return String(schema.format ?? schema.contentEncoding);
}

export function typeOf(schema: Schema): unknown {
  return schema.type ?? (schema.properties ? 'object' : undefined);
}

export function withLength(text: string, length: number): string {
  return text.padEnd(Math.min(length, LONGEST), text.at(-1) ?? 'a').slice(0, length);
}

function sampleString(schema: Schema, guise: number): string {
  const patterns = [schema.pattern ?? []].flat().map(String);
  const [shortest, longest] = [Number(schema.minLength ?? 0), Number(schema.maxLength ?? LONGEST)];
  const sized = (text: string): string => withLength(text, Math.max(shortest, Math.min(text.length, longest)));
  const preferred = [...(FORMAT_VALUES[formatOf(schema)] ?? []), sized(GUISES[guise] ?? '')];
  const isValid = (text: string): boolean => text === sized(text) && matchesAll(patterns, text);
  const made = (): string[] => {
    const each = patterns.map((pattern) => stringsMatching(pattern, 20));
    return [...each.flat(), each.map(([first]) => first).join('')].map(sized);
  };
  return preferred.find(isValid) ?? made().find(isValid) ?? preferred[0] ?? '';
}

function sampleNumber(schema: Schema, guise: number): number {
  const step = Number(schema.multipleOf ?? 1);
  const low = Number(schema.minimum ?? schema.exclusiveMinimum ?? -Infinity);
  const high = Number(schema.maximum ?? schema.exclusiveMaximum ?? Infinity);
  const candidates = [(2 + guise) * step, (Math.floor(low / step) + 1) * step, (Math.ceil(high / step) - 1) * step];
  const inside = candidates.find((value) => value > low && value < high);
  return inside ?? Number(schema.minimum ?? schema.maximum ?? (low + high) / 2);
}

/** A value that is meant to be valid. It is never taken from a default, which may hold a secret. */
export function sampleOf(raw: unknown, root: Schema, style: Style, depth = 0): unknown {
  const schema = flatten(raw, root);
  const inner = (part: unknown): unknown => sampleOf(part, root, style, depth + 1);
  const pick = (choices: unknown[]): unknown => choices[depth > FULL_DEPTH ? 0 : style.guise % choices.length];
  const isMinimal = style.isMinimal || depth >= FULL_DEPTH;
  if (depth > DEEPEST || (schema.nullable && depth > FULL_DEPTH)) return null;
  if (schema.enum) return pick(listOr(schema.enum)) ?? null;
  if (schema.anyOf) return sampleOf(pick(listOr(schema.anyOf)), root, style, depth + 1);
  switch (typeOf(schema)) {
    case 'object': {
      const properties = propertiesOf(schema);
      const required = listOr(schema.required).map(String);
      const names = isMinimal ? required : [...new Set([...Object.keys(properties), ...required])];
      return Object.fromEntries(names.map((name) => [name, inner(properties[name] ?? schema.additionalProperties)]));
    }
    case 'array': {
      if (schema.prefixItems) return listOr(schema.prefixItems).map(inner);
      const length = Math.max(Number(schema.minItems ?? 0), isMinimal || schema.maxItems === 0 ? 0 : 1);
      return length === 0 ? [] : Array(Math.min(length, LONGEST)).fill(inner(schema.items));
    }
    case 'integer':
    case 'number':
      return sampleNumber(schema, style.guise);
    case 'boolean':
      return style.guise % 2 === 0;
    default:
      return sampleString(schema, style.guise);
  }
}
