import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { zodToJsonSchema } from 'zod-to-json-schema';

export type Zod3<S extends z.ZodTypeAny> = StandardSchemaWithJSON<z.input<S>, z.output<S>>;
type Source = z.ZodTypeAny | z.ZodRawShape;

/**
 * Presents a zod 3 schema or shape to MCP SDK v2, which parses and advertises it just as v1 did.
 * `mcp-migrate --zod upgrade` moves the project to zod 4 and takes this file out.
 */
export function fromZod3<S extends z.ZodTypeAny>(schema: S): Zod3<S>;
export function fromZod3<S extends z.ZodRawShape>(shape: S): Zod3<z.ZodObject<S>>;
export function fromZod3(source: Source | undefined): Zod3<z.AnyZodObject> | undefined;
export function fromZod3(source: Source | undefined): unknown {
  return adapt(source, 'root');
}

function adapt(source: Source | undefined, $refStrategy: 'root' | 'none'): unknown {
  if (!source) return undefined;
  const schema =
    typeof source.safeParse === 'function' ? (source as z.ZodType<unknown>) : z.object(source as z.ZodRawShape);
  // Comparing the types of two copies of zod can exhaust the compiler.
  const convert = zodToJsonSchema as (schema: unknown, options: object) => object;
  const describe = (pipeStrategy: 'input' | 'output') => () =>
    convert(schema, { strictUnions: true, pipeStrategy, $refStrategy });
  const validate = async (value: unknown) => {
    const result = await schema.safeParseAsync(value);
    return result.success ? { value: result.data } : { issues: result.error.issues };
  };
  const jsonSchema = { input: describe('input'), output: describe('output') };
  // It stays a zod schema, since the SDK looks for completions in `shape` and other code may read it back.
  return Object.create(schema, { '~standard': { value: { version: 1, vendor: 'zod3', validate, jsonSchema } } });
}
