import { z } from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';

/** @typedef {import('zod/v3').ZodTypeAny} Schema */
/** @typedef {Schema | import('zod/v3').ZodRawShape} Source */
/**
 * @template {Schema} S
 * @typedef {import('@modelcontextprotocol/server').StandardSchemaWithJSON<S['_input'], S['_output']>} Zod3
 */
/**
 * @template S
 * @typedef {S extends Schema ? Zod3<S> : S extends import('zod/v3').ZodRawShape ? Zod3<import('zod/v3').ZodObject<S>> : undefined} Adapted
 */

/**
 * Presents a zod 3 schema or shape to MCP SDK v2, which parses and advertises it just as v1 did.
 * `mcp-migrate --zod upgrade` moves the project to zod 4 and takes this file out.
 * @template {Source | undefined} S
 * @param {S} source
 * @returns {Adapted<S>}
 */
export function fromZod3(source) {
  return /** @type {Adapted<S>} */ (adapt(source, 'root'));
}

/**
 * @param {Source | undefined} source
 * @param {'root' | 'none'} $refStrategy
 * @returns {unknown}
 */
function adapt(source, $refStrategy) {
  if (!source) return undefined;
  const schema =
    typeof source.safeParse === 'function' ? /** @type {import('zod/v3').ZodType<unknown>} */ (source) : z.object(/** @type {import('zod/v3').ZodRawShape} */ (source));
  // Comparing the types of two copies of zod can exhaust the compiler.
  const convert = /** @type {(schema: unknown, options: object) => object} */ (zodToJsonSchema);
  const describe = (/** @type {'input' | 'output'} */ pipeStrategy) => () =>
    convert(schema, { strictUnions: true, pipeStrategy, $refStrategy });
  const validate = async (/** @type {unknown} */ value) => {
    const result = await schema.safeParseAsync(value);
    return result.success ? { value: result.data } : { issues: result.error.issues };
  };
  const jsonSchema = { input: describe('input'), output: describe('output') };
  // It stays a zod schema, since the SDK looks for completions in `shape` and other code may read it back.
  return Object.create(schema, { '~standard': { value: { version: 1, vendor: 'zod3', validate, jsonSchema } } });
}
