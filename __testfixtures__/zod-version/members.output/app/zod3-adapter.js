import { z } from 'zod/v3';
import { zodToJsonSchema } from 'zod-to-json-schema';

/**
 * Presents a zod 3 schema or shape to MCP SDK v2, which parses and advertises it just as v1 did.
 * Once the project is on zod 4, pass the schemas themselves and delete this file.
 */
export function fromZod3(source, refs = 'root') {
  if (!source) return undefined;
  const schema = typeof source.safeParse === 'function' ? source : z.object(source);
  const describe = (pipeStrategy) => () =>
    zodToJsonSchema(schema, { strictUnions: true, pipeStrategy, $refStrategy: refs });
  const validate = async (value) => {
    const result = await schema.safeParseAsync(value);
    return result.success ? { value: result.data } : { issues: result.error.issues };
  };
  const jsonSchema = { input: describe('input'), output: describe('output') };
  // It stays a zod schema, since the SDK looks for completions in `shape` and other code may read it back.
  return Object.create(schema, { '~standard': { value: { version: 1, vendor: 'zod3', validate, jsonSchema } } });
}
