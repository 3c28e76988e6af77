import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { SCOPE } from '../../src/sdk/packages.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';

export const ADAPTER_NAME = 'zod3-adapter';
const ADAPTER_FILE = new RegExp(`(^|/)${ADAPTER_NAME}(-\\d+)?\\.[cm]?[jt]s$`);

const ABOUT = `Presents a zod 3 schema or shape to MCP SDK v2, which parses and advertises it just as v1 did.
 * \`mcp-migrate --zod upgrade\` moves the project to zod 4 and takes this file out.`;
const ABOUT_PROMPTS = 'The same with no `$ref`, so that a schema that serves two arguments describes both.';

function body(isTypeScript: boolean): string {
  const cast = (value: string, type: string): string =>
    isTypeScript ? `(${value} as ${type})` : `/** @type {${type.replace(/\bz\./, "import('zod').")}} */ (${value})`;
  const pipe = isTypeScript ? "pipeStrategy: 'input' | 'output'" : "/** @type {'input' | 'output'} */ pipeStrategy";
  const convert = '(schema: unknown, options: object) => object';
  return `  if (!source) return undefined;
  const schema =
    typeof source.safeParse === 'function' ? ${cast('source', 'z.ZodType<unknown>')} : z.object(${cast('source', 'z.ZodRawShape').replace(/^\((.*)\)$/, '$1')});
  // Comparing the types of two copies of zod can exhaust the compiler.
  const convert = ${isTypeScript ? `zodToJsonSchema as ${convert}` : cast('zodToJsonSchema', convert)};
  const describe = (${pipe}) => () =>
    convert(schema, { strictUnions: true, pipeStrategy, $refStrategy });
  const validate = async (${isTypeScript ? 'value: unknown' : '/** @type {unknown} */ value'}) => {
    const result = await schema.safeParseAsync(value);
    return result.success ? { value: result.data } : { issues: result.error.issues };
  };
  const jsonSchema = { input: describe('input'), output: describe('output') };
  // It stays a zod schema, since the SDK looks for completions in \`shape\` and other code may read it back.
  return Object.create(schema, { '~standard': { value: { version: 1, vendor: 'zod3', validate, jsonSchema } } });
}
`;
}

function typeScript(zod: string, hasPrompts: boolean): string {
  const entry = (
    name: string,
    refs: string,
  ): string => `export function ${name}<S extends z.ZodTypeAny>(schema: S): Zod3<S>;
export function ${name}<S extends z.ZodRawShape>(shape: S): Zod3<z.ZodObject<S>>;
export function ${name}(source: Source | undefined): Zod3<z.AnyZodObject> | undefined;
export function ${name}(source: Source | undefined): unknown {
  return adapt(source, '${refs}');
}
`;
  return `import type { StandardSchemaWithJSON } from '${SCOPE}/server';
import { z } from '${zod}';
import { zodToJsonSchema } from 'zod-to-json-schema';

export type Zod3<S extends z.ZodTypeAny> = StandardSchemaWithJSON<z.input<S>, z.output<S>>;
type Source = z.ZodTypeAny | z.ZodRawShape;

/**
 * ${ABOUT}
 */
${entry('fromZod3', 'root')}${hasPrompts ? `\n/** ${ABOUT_PROMPTS} */\n${entry('promptFromZod3', 'none')}` : ''}
function adapt(source: Source | undefined, $refStrategy: 'root' | 'none'): unknown {
${body(true)}`;
}

function javaScript(zod: string, hasPrompts: boolean, isCommonJs: boolean): string {
  const load = (names: string, from: string): string =>
    isCommonJs ? `const { ${names} } = require('${from}');` : `import { ${names} } from '${from}';`;
  const entry = (name: string, about: string, refs: string): string => `/**
 * ${about}
 * @template {Source | undefined} S
 * @param {S} source
 * @returns {Adapted<S>}
 */
${isCommonJs ? '' : 'export '}function ${name}(source) {
  return /** @type {Adapted<S>} */ (adapt(source, '${refs}'));
}
`;
  const names = hasPrompts ? 'fromZod3, promptFromZod3' : 'fromZod3';
  const code = `${load('z', zod)}
${load('zodToJsonSchema', 'zod-to-json-schema')}

/** @typedef {import('zod').ZodTypeAny} Schema */
/** @typedef {Schema | import('zod').ZodRawShape} Source */
/**
 * @template {Schema} S
 * @typedef {import('${SCOPE}/server').StandardSchemaWithJSON<S['_input'], S['_output']>} Zod3
 */
/**
 * @template S
 * @typedef {S extends Schema ? Zod3<S> : S extends import('zod').ZodRawShape ? Zod3<import('zod').ZodObject<S>> : undefined} Adapted
 */

${entry('fromZod3', ABOUT, 'root')}${hasPrompts ? `\n${entry('promptFromZod3', ABOUT_PROMPTS, 'none')}` : ''}
/**
 * @param {Source | undefined} source
 * @param {'root' | 'none'} $refStrategy
 * @returns {unknown}
 */
function adapt(source, $refStrategy) {
${body(false)}${isCommonJs ? `\nmodule.exports = { ${names} };\n` : ''}`;
  return code.replaceAll("import('zod')", `import('${zod}')`);
}

/** The adapters that earlier runs have written, of any release. */
export function adaptersOf({ documents }: Subproject): string[] {
  return documents
    .filter(({ path, text }) => ADAPTER_FILE.test(path) && /vendor: ['"]zod3/.test(text))
    .map(({ path }) => path);
}

/** The names that the fixes of a run import from the adapter. */
export const adapterNeeds = (_: Subproject): Set<string> => new Set();

function adapterFor(zod: string): GeneratedModule {
  return {
    name: ADAPTER_NAME,
    write({ subproject, source, imports }: FileContext) {
      const hasPrompts = subproject.fact(adapterNeeds).has('promptFromZod3');
      const extension = source.path.replace(/^.*\.|x$/g, '');
      const earlier = subproject
        .fact(adaptersOf)
        .filter((path) => path.endsWith(`${ADAPTER_NAME}.${extension}`))
        .map((path) => subproject.project.workspace.read(path)?.text ?? '')
        .find((text) => specifiersIn(text).includes(zod) && (!hasPrompts || text.includes('promptFromZod3')));
      return (
        earlier ?? (source.isTypeScript ? typeScript(zod, hasPrompts) : javaScript(zod, hasPrompts, imports.isCommonJs))
      );
    },
  };
}

/** By the specifier that gives zod 3. */
export const ADAPTERS = { zod: adapterFor('zod'), 'zod/v3': adapterFor('zod/v3') };
