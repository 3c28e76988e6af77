// Source text of zod 3 schemas, each with values that it has a fair chance to accept.
import fc from 'fast-check';

const schema = (code, ...samples) => ({ code, samples });
const chained = (start, steps, samples) =>
  fc.subarray(steps, { maxLength: 3 }).map((chosen) => schema(start + chosen.join(''), ...samples));

const TEXTS = ['', 'ab', ' AB ', 'abcdef', 'ab@shop.example', 'https://shop.example/a', 'localhost:80', 'YWI='];
const FORMATS = ['2024-02-29', '2023-02-29', '10:30:00', '10:30', '25:00:00', 'aaaaaaaa-aaaa-0aaa-0aaa-aaaaaaaaaaaa'];

const leaf = fc.oneof(
  chained(
    'z.string()',
    ['.trim()', '.toLowerCase()', '.min(2)', ".max(5, 'long')", '.regex(/^a/)', ".describe('text')"],
    TEXTS,
  ),
  chained(
    'z.string()',
    ['.toUpperCase()', ".startsWith('a')", ".endsWith('b')", ".includes('B')", '.length(2)', '.nonempty()'],
    TEXTS,
  ),
  fc
    .constantFrom('email', 'url', 'uuid', 'date', 'time', 'base64')
    .map((name) => schema(`z.string().${name}()`, ...TEXTS, ...FORMATS)),
  chained(
    'z.number()',
    ['.int()', '.min(1)', ".max(10, { message: 'big' })", '.positive()', '.multipleOf(2)', '.finite()'],
    [2, 0, -4, 2.5, 12],
  ),
  chained('z.coerce.number()', ['.gt(0)', '.lte(5)', '.nonnegative()', '.lt(9)', '.gte(2)'], [2, '2', '', 'x', 7, [3]]),
  fc.constantFrom(
    schema('z.boolean()', true, false),
    schema('z.null()', null),
    schema("z.literal('ab')", 'ab'),
    schema('z.literal(2)', 2),
    schema("z.enum(['ab', 'cd'])", 'ab', 'cd'),
    schema("z.nativeEnum({ One: 2, Two: 'ab' })", 2, 'ab', 'One'),
    schema("z.string({ required_error: 'absent', invalid_type_error: 'no text' })", 'ab'),
    schema("z.number({ description: 'count' })", 2),
    schema('z.any()', { a: 1 }),
    schema('z.unknown()', [1]),
  ),
);

/** Steps that the grammar takes over any schema that demands a value. */
const SAFE_STEPS = [
  '.nullable()',
  ".describe('about')",
  '.brand()',
  '.refine((v) => v !== 2)',
  '.transform((v) => [v])',
];
const RISKY_STEPS = [
  '.optional()',
  '.nullish()',
  '.transform((v) => v ?? 0)',
  '.refine((v) => v !== undefined)',
  ".superRefine((v, ctx) => { if (!v) ctx.addIssue({ code: z.ZodIssueCode.custom, message: 'no' }); })",
  '.default(process.env.NOT_SET_ANYWHERE)',
  '.default(null)',
  '.default({})',
  '.default([])',
  '.catch(2)',
  '.readonly()',
];
const OBJECT_STEPS = [
  '',
  '.strict()',
  '.passthrough()',
  '.strict().strip()',
  '.catchall(z.number())',
  '.extend({ c: z.number().optional() })',
  '.merge(z.object({ c: z.number() }).strict())',
  '.strict().merge(z.object({ c: z.number() }))',
  '.pick({ a: true })',
  '.passthrough().omit({ b: true })',
];
const RISKY_OBJECT_STEPS = [
  '.partial()',
  '.partial({ a: true })',
  '.strict().partial()',
  '.omit({ absent: true })',
  '.required()',
];

const objects = (a, b) => [
  {},
  { a: a.samples[0], c: 1 },
  ...a.samples.slice(0, 3).flatMap((x) =>
    b.samples.slice(0, 3).flatMap((y) => [
      { a: x, b: y },
      { a: x, b: y, c: 1 },
    ]),
  ),
];

function schemasOf(leaves, steps, objectSteps, hasDefaults) {
  return fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      leaves,
      {
        weight: 3,
        arbitrary: fc
          .tuple(tie('schema'), fc.constantFrom(...steps))
          .map(([it, step]) => ({ ...it, code: it.code + step })),
      },
      {
        weight: hasDefaults ? 3 : 0,
        arbitrary: fc
          .tuple(tie('schema'), fc.nat(3), fc.constantFrom('', '', '.optional()'))
          .map(([it, index, before]) => ({
            ...it,
            code: `${it.code}${before}.default(${JSON.stringify(it.samples[index] ?? it.samples[0])})`,
          })),
      },
      fc
        .tuple(tie('schema'), fc.constantFrom('', '.min(1)', '.max(1)', '.nonempty()'))
        .map(([it, step]) =>
          schema(`z.array(${it.code})${step}`, [], it.samples.slice(0, 2), ...it.samples.map((value) => [value])),
        ),
      fc
        .tuple(tie('schema'), fc.constantFrom('', 'z.string(), ', "z.enum(['a', 'b']), "))
        .map(([it, keys]) =>
          schema(`z.record(${keys}${it.code})`, {}, { c: it.samples[0] }, ...it.samples.map((a) => ({ a }))),
        ),
      {
        weight: 2,
        arbitrary: fc
          .tuple(tie('schema'), tie('schema'), fc.constantFrom(...objectSteps))
          .map(([a, b, step]) => schema(`z.object({ a: ${a.code}, b: ${b.code} })${step}`, ...objects(a, b))),
      },
      fc
        .tuple(tie('schema'), tie('schema'), fc.boolean())
        .map(([a, b, isOr]) =>
          schema(isOr ? `${a.code}.or(${b.code})` : `z.union([${a.code}, ${b.code}])`, ...a.samples, ...b.samples),
        ),
      fc
        .tuple(tie('schema'), tie('schema'))
        .map(([a, b]) =>
          schema(
            `z.tuple([${a.code}, ${b.code}])`,
            [a.samples[0], b.samples[0]],
            [a.samples[0]],
            [a.samples[0], b.samples[0], 1],
          ),
        ),
      tie('schema').map((it) =>
        schema(
          `z.discriminatedUnion('k', [z.object({ k: z.literal('x'), a: ${it.code} }), z.object({ k: z.enum(['y']) })])`,
          { k: 'x' },
          { k: 'y', a: 1 },
          ...it.samples.map((a) => ({ k: 'x', a })),
        ),
      ),
      tie('schema').map((it) => ({ ...it, code: `z.lazy(() => ${it.code})` })),
    ),
  })).schema;
}

/** Inside the grammar by construction. */
export const plainSchema = fc
  .tuple(
    schemasOf(
      leaf.filter(({ code }) => !/any|unknown/.test(code)),
      SAFE_STEPS,
      OBJECT_STEPS,
      false,
    ),
    fc.constantFrom('', '.optional()', '.nullish()'),
  )
  .map(([it, step]) => ({ ...it, code: it.code + step }));

/** On both sides of the grammar's edge. */
export const anySchema = schemasOf(
  leaf,
  [...SAFE_STEPS, '.optional()', ...RISKY_STEPS],
  [...OBJECT_STEPS, ...RISKY_OBJECT_STEPS],
  true,
);
