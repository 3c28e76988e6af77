import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { zodToJsonSchema } from 'zod-to-json-schema';

export type Zod3<S extends z.ZodTypeAny> = StandardSchemaWithJSON<z.input<S>, z.output<S>>;
type Source = z.ZodTypeAny | z.ZodRawShape;
type Refs = 'root' | 'none';

/**
 * Presents a zod 3 schema or shape to MCP SDK v2, which parses and advertises it just as v1 did.
 * Once the project is on zod 4, pass the schemas themselves and delete this file.
 */
export function fromZod3<S extends z.ZodTypeAny>(schema: S, refs?: Refs): Zod3<S>;
export function fromZod3<S extends z.ZodRawShape>(shape: S, refs?: Refs): Zod3<z.ZodObject<S>>;
export function fromZod3(source: Source | undefined, refs?: Refs): Zod3<z.AnyZodObject> | undefined;
export function fromZod3(source: Source | undefined, refs: Refs = 'root'): unknown {
  if (!source) return undefined;
  const schema = typeof source.safeParse === 'function' ? (source as z.ZodTypeAny) : z.object(source as z.ZodRawShape);
  // Comparing the types of two copies of zod can exhaust the compiler.
  const convert = zodToJsonSchema as (schema: unknown, options: object) => object;
  const describe = (pipeStrategy: 'input' | 'output') => () =>
    convert(schema, { strictUnions: true, pipeStrategy, $refStrategy: refs });
  const validate = async (value: unknown) => {
    const result = await schema.safeParseAsync(value);
    return result.success ? { value: result.data } : { issues: result.error.issues };
  };
  const jsonSchema = { input: describe('input'), output: describe('output') };
  // It stays a zod schema, since the SDK looks for completions in `shape` and other code may read it back.
  return Object.create(schema, { '~standard': { value: { version: 1, vendor: 'zod3', validate, jsonSchema } } });
}
