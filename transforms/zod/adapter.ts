import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import { SCOPE } from '../../src/sdk/packages.js';

const ABOUT = `/**
 * Presents a zod 3 schema or shape to MCP SDK v2, which parses and advertises it just as v1 did.
 * Once the project is on zod 4, pass the schemas themselves and delete this file.
 */`;

function body(isTypeScript: boolean): string {
  const typed = (text: string): string => (isTypeScript ? text : '');
  return `  if (!source) return undefined;
  const schema = typeof source.safeParse === 'function' ? ${typed('(')}source${typed(' as z.ZodTypeAny)')} : z.object(source${typed(' as z.ZodRawShape')});
${typed('  // Comparing the types of two copies of zod can exhaust the compiler.\n  const convert = zodToJsonSchema as (schema: unknown, options: object) => object;\n')}  const describe = (pipeStrategy${typed(": 'input' | 'output'")}) => () =>
    ${isTypeScript ? 'convert' : 'zodToJsonSchema'}(schema, { strictUnions: true, pipeStrategy, $refStrategy: refs });
  const validate = async (value${typed(': unknown')}) => {
    const result = await schema.safeParseAsync(value);
    return result.success ? { value: result.data } : { issues: result.error.issues };
  };
  const jsonSchema = { input: describe('input'), output: describe('output') };
  // It stays a zod schema, since the SDK looks for completions in \`shape\` and other code may read it back.
  return Object.create(schema, { '~standard': { value: { version: 1, vendor: 'zod3', validate, jsonSchema } } });
}
`;
}

function typeScript(zod: string): string {
  return `import type { StandardSchemaWithJSON } from '${SCOPE}/server';
import { z } from '${zod}';
import { zodToJsonSchema } from 'zod-to-json-schema';

export type Zod3<S extends z.ZodTypeAny> = StandardSchemaWithJSON<z.input<S>, z.output<S>>;
type Source = z.ZodTypeAny | z.ZodRawShape;
type Refs = 'root' | 'none';

${ABOUT}
export function fromZod3<S extends z.ZodTypeAny>(schema: S, refs?: Refs): Zod3<S>;
export function fromZod3<S extends z.ZodRawShape>(shape: S, refs?: Refs): Zod3<z.ZodObject<S>>;
export function fromZod3(source: Source | undefined, refs?: Refs): Zod3<z.AnyZodObject> | undefined;
export function fromZod3(source: Source | undefined, refs: Refs = 'root'): unknown {
${body(true)}`;
}

function javaScript(zod: string, isCommonJs: boolean): string {
  const load = (names: string, from: string): string =>
    isCommonJs ? `const { ${names} } = require('${from}');` : `import { ${names} } from '${from}';`;
  return `${load('z', zod)}
${load('zodToJsonSchema', 'zod-to-json-schema')}

${ABOUT}
${isCommonJs ? '' : 'export '}function fromZod3(source, refs = 'root') {
${body(false)}${isCommonJs ? '\nmodule.exports = { fromZod3 };\n' : ''}`;
}

function adapterFor(zod: string): GeneratedModule {
  return {
    name: 'zod3-adapter',
    write: (user: FileContext) =>
      user.source.isTypeScript ? typeScript(zod) : javaScript(zod, user.imports.isCommonJs),
  };
}

/** By the specifier that gives zod 3. */
export const ADAPTERS = { zod: adapterFor('zod'), 'zod/v3': adapterFor('zod/v3') };
