// How a schema or a shape of the project is written for v2.

import { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import { HelperModule, type HelperWriter, helperIn, type SharedHelper } from '../../src/rule/shared-helpers.js';
import { kindsOf, nodesOf, type Value } from '../../src/trace/index.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';
import { ADAPTERS, adapterNeeds } from './adapter.js';
import { zodPlan } from './decision.js';
import { zodModulesOf } from './schema-places.js';

export interface Flavour {
  /** The specifier of zod, as the project writes it today. */
  module: string;
  /** Set for a zod 3 that stays. */
  adapter?: GeneratedModule;
}

export function flavourOf(file: FileContext, values: Value[]): Flavour {
  const { major, decision, pinsImports, unpinsImports } = file.subproject.fact(zodPlan);
  const [module = specifiersIn(file.source.text).find((it) => /^zod($|\/v[34]$)/.test(it)) ?? 'zod'] = zodModulesOf(
    file.subproject,
    values,
  );
  if (unpinsImports && module === 'zod/v3') return { module: 'zod' };
  const isZod3 = module === 'zod/v3' || (module === 'zod' && major === 3 && decision?.action !== 'upgrade');
  if (!isZod3) return { module };
  return { module, adapter: ADAPTERS[module === 'zod/v3' || pinsImports ? 'zod/v3' : 'zod'] };
}

export interface SchemaUse {
  values: Value[];
  isPrompt: boolean;
  /** Whether the place takes nothing but a shape, so that even an untraced value is one. */
  isShape: boolean;
  /** Whether it is read from an object that may not have it. `z.object(undefined)` would be an empty schema. */
  mayBeAbsent?: boolean;
}

const SHAPES = new HelperModule('zod-shapes', /\b(registerTool|registerPrompt|update)\(/);
const asSchemaByModule = new Map<string, SharedHelper>();

export function asSchema(module: string): SharedHelper {
  const code = (name: string, { zod, doc, typed }: HelperWriter): string => {
    const z = zod(module);
    const types = typed(z) || `import('${module}')`;
    const either = `${types}.ZodRawShape | ${types}.ZodType | undefined`;
    const signatures = `function ${name}<Shape extends ${z}.ZodRawShape>(shape: Shape | undefined): ${z}.ZodObject<Shape> | undefined;
function ${name}(source: ${either}): ${z}.ZodType | undefined;
`;
    const made = `!source || '~standard' in source ? source : ${z}.object(source)`;
    return `${doc('Makes a schema of a raw shape, and leaves anything else as it is.', `@param {${either}} source`)}
${typed(signatures)}function ${name}(source${typed(`: ${either}`)})${typed(': unknown')} {
  return ${typed(made) || `/** @type {${types}.ZodType | undefined} */ (${made})`};
}`;
  };
  const helper = asSchemaByModule.get(module) ?? {
    name: module === 'zod' ? 'asSchema' : `asSchema${module.replace(/\W/g, '').replace('zodv', 'V')}`,
    module: SHAPES,
    code,
  };
  asSchemaByModule.set(module, helper);
  return helper;
}

/** Whether two arguments of a prompt may be the very same schema, which is then advertised as a `$ref`. */
function mayShareSchemas(values: Value[]): boolean {
  const shapes = nodesOf(values, ts.isObjectLiteralExpression);
  const isFresh = (it: ts.ObjectLiteralElementLike): boolean =>
    ts.isPropertyAssignment(it) && /^(completable\(\s*)?z\s*\./.test(it.initializer.getText());
  return shapes.length === 0 || shapes.some(({ properties }) => properties.length > 1 && !properties.every(isFresh));
}

/** What goes before and after the expression at `place`. Undefined where v2 takes it as it is. */
export function schemaWrapper(
  file: FileContext,
  place: ts.Node,
  { values, isPrompt, isShape, mayBeAbsent }: SchemaUse,
): [string, string] | undefined {
  const { module, adapter } = flavourOf(file, values);
  if (adapter) {
    const name = isPrompt && mayShareSchemas(values) ? 'promptFromZod3' : 'fromZod3';
    file.subproject.fact(adapterNeeds).add(name);
    return [`${file.imports.need(adapter, name, false)}(`, ')'];
  }
  const kinds = kindsOf(file.trace, values);
  const isSurelyShape = kinds.size === 1 && kinds.has('shape');
  if ((isShape || isSurelyShape) && !mayBeAbsent) return [`${file.imports.zod(place, module)}.object(`, ')'];
  return isShape || kinds.has('shape') ? [`${helperIn(file, asSchema(module))}(`, ')'] : undefined;
}
