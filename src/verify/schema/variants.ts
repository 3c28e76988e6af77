import { fieldOf, isObject, type JsonObject, listOr } from '../json.js';
import { flatten, propertiesOf, type Schema } from './flatten.js';
import { FORMAT_VALUES } from './formats.js';
import type { Literals, LiteralsFor } from './refinement-literals.js';
import { FULL_DEPTH, formatOf, LONGEST, type Style, sampleOf, typeOf, withLength } from './samples.js';

/** The ways in which zod 4 parses differently that are too common to hold against a migration. */
export type Tolerance = 'unsafe-integer' | 'url-trimmed' | 'code-points';

/** A valid value with one thing changed. */
export interface Variant {
  value: unknown;
  /** Where the change is. */
  field: string;
  tolerance?: Tolerance;
  /** It comes from the source of a refinement, so it is never left out to save calls. */
  isAimed?: boolean;
}

const OF_EACH_TYPE = [null, 'text', '7', 7, true, [], {}];
const LONGEST_LIST = 1000;

function here(values: unknown[], tolerance?: Tolerance): Variant[] {
  return values.map((value) => ({ value, field: '', tolerance }));
}

/** Each bound that is set, and its neighbours on both sides. */
function around(bounds: unknown[], step = 1): number[] {
  const set = bounds.filter((bound) => typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER);
  return (set as number[]).flatMap((bound) => [bound, bound - step, bound + step]);
}

function stringVariants(schema: Schema, valid: string): Variant[] {
  const bounds = [schema.minLength, schema.maxLength];
  const lengths = around(bounds).filter((length) => length >= 0 && length <= LONGEST);
  const astral = lengths.filter((length) => length > 1).map((length) => '😀'.repeat(Math.ceil(length / 2)));
  return [
    ...here([`  ${valid} `], schema.format === 'uri' ? 'url-trimmed' : undefined),
    ...here(['', '   ', valid.toUpperCase(), valid.toLowerCase(), `${valid}!`, valid.slice(1)]),
    ...here([...lengths.map((length) => withLength(valid, length)), ...(FORMAT_VALUES[formatOf(schema)] ?? [])]),
    ...here(astral, 'code-points'),
  ];
}

function numberVariants(schema: Schema, valid: number): Variant[] {
  const bounds = [schema.minimum, schema.maximum, schema.exclusiveMinimum, schema.exclusiveMaximum];
  return [
    ...here([...around(bounds), ...around(bounds, 0.001), 0, -1, valid + 0.5, valid + 1, 1e9]),
    ...here(schema.type === 'integer' ? [2 ** 53 + 2] : [], 'unsafe-integer'),
  ];
}

/** A value as a refinement may look for it: alone, at either end, or as a part of an address. */
function aimedAt(schema: Schema, valid: unknown, { texts, numbers }: Literals): Variant[] {
  const sizes = around(numbers).filter((size) => Number.isInteger(size) && size >= 0 && size <= LONGEST_LIST);
  const isUrl = schema.format === 'uri';
  const formsOf = (text: string): string[] => [
    ...[text, `${text}${valid}`, `${valid}${text}`],
    ...(isUrl ? [`https://${text}/`, `${text.replace(/:\/*$/, '')}://example.com/`] : []),
    ...(schema.format === 'email' ? [`a@${text.replace('@', '')}`, `${text}@example.com`] : []),
  ];
  const values = Array.isArray(valid)
    ? sizes.map((size) => Array(size).fill(valid[0]))
    : typeof valid === 'number'
      ? around(numbers)
      : [...texts.flatMap(formsOf), ...sizes.map((size) => withLength(String(valid), size))];
  return here(values, isUrl ? 'url-trimmed' : undefined).map((variant) => ({ ...variant, isAimed: true }));
}

/** Makes the variants of the values of one schema. */
export class Variator {
  constructor(
    private readonly root: Schema,
    private readonly style: Style,
    private readonly literalsFor: LiteralsFor,
  ) {}

  /** Variants that keep the type of the value, as the arguments of a call must. */
  within(raw: unknown, given: unknown, depth = 0, name = ''): Variant[] {
    const schema = flatten(raw, this.root);
    const valid = given ?? this.sample(raw, depth);
    if (depth > FULL_DEPTH) return [];
    if (schema.enum) {
      const loose = typeof valid === 'string' ? [` ${valid}`, valid.toUpperCase(), valid.toLowerCase()] : [];
      return here([...listOr(schema.enum).slice(0, 20), ...loose]);
    }
    if (schema.anyOf) {
      return listOr(schema.anyOf).flatMap((branch) => [
        ...here([this.sample(branch, depth + 1)]),
        ...this.within(branch, undefined, depth + 1, name),
      ]);
    }
    if (isObject(valid)) return this.ofObject(schema, valid, depth);
    if (typeOf(schema) === 'boolean') return here([false, 'false', 0]);
    const aimed = aimedAt(schema, valid, this.literalsFor(name));
    if (Array.isArray(valid)) return [...this.ofArray(schema, valid, depth, name), ...aimed];
    return [
      ...(typeof valid === 'number' ? numberVariants(schema, valid) : stringVariants(schema, String(valid))),
      ...aimed,
    ];
  }

  private sample(raw: unknown, depth: number): unknown {
    return sampleOf(raw, this.root, this.style, depth);
  }

  private ofMember(raw: unknown, given: unknown, depth: number, name: string): Variant[] {
    const valid = given ?? this.sample(raw, depth);
    return [...here([valid]), ...this.within(raw, valid, depth, name), ...here(OF_EACH_TYPE)];
  }

  private ofObject(schema: Schema, valid: JsonObject, depth: number): Variant[] {
    const members = Object.entries({ ...propertiesOf(schema), unknownKey: schema.additionalProperties });
    return members.flatMap(([name, member]) => {
      const { [name]: given, ...without } = valid;
      const variants = isObject(member) ? this.ofMember(member, given, depth + 1, name) : here(['Sample']);
      return [
        { value: without, field: name },
        ...variants.map((it) => ({ ...it, value: { ...valid, [name]: it.value }, field: fieldOf(name, it.field) })),
      ];
    });
  }

  private ofArray(schema: Schema, valid: unknown[], depth: number, name: string): Variant[] {
    const members = schema.prefixItems ? listOr(schema.prefixItems) : [schema.items];
    const filler = valid[0] ?? this.sample(members[0], depth + 1);
    const lengths = around([schema.minItems, schema.maxItems, 1]).filter((it) => it >= 0 && it <= LONGEST_LIST);
    return [
      ...here(lengths.map((length) => Array.from({ length }, (_, index) => valid[index] ?? filler))),
      ...members.flatMap((member, index) =>
        this.ofMember(member, valid[index], depth + 1, name).map((it) => ({
          ...it,
          value: Object.assign([...valid], { [index]: it.value }),
          field: fieldOf(`[${index}]`, it.field),
        })),
      ),
    ];
  }
}
