// How a schema or a shape of the project is written for v2.
import type { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import { kindsOf, type Value } from '../../src/trace/index.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';
import { ADAPTERS } from './adapter.js';
import { zodPlan } from './decision.js';
import { zodModulesOf } from './slots.js';

export interface Flavour {
  /** The specifier of zod, as the project writes it today. */
  module: string;
  /** Set for a zod 3 that stays. */
  adapter?: GeneratedModule;
}

export function flavourOf(file: FileContext, values: Value[]): Flavour {
  const { major, decision, pinsImports } = file.subproject.fact(zodPlan);
  const [module = specifiersIn(file.source.text).find((it) => /^zod($|\/v[34]$)/.test(it)) ?? 'zod'] = zodModulesOf(
    file.subproject,
    values,
  );
  const isZod3 = module === 'zod/v3' || (module === 'zod' && major === 3 && decision?.action !== 'upgrade');
  if (!isZod3) return { module };
  return { module, adapter: ADAPTERS[module === 'zod/v3' || pinsImports ? 'zod/v3' : 'zod'] };
}

export interface SchemaUse {
  values: Value[];
  isPrompt: boolean;
  /** Whether the place takes nothing but a shape, so that even an untraced value is one. */
  isShape: boolean;
}

function asSchema(file: FileContext, module: string): string {
  return file.helper('asSchema', (name) => {
    const z = file.imports.zod(file.source.tree, module);
    const either = `${z}.ZodRawShape | ${z}.ZodType | undefined`;
    const signatures = `function ${name}<Shape extends ${z}.ZodRawShape>(shape: Shape | undefined): ${z}.ZodObject<Shape> | undefined;
function ${name}(source: ${either}): ${z}.ZodType | undefined;
`;
    return `${file.doc('Makes a schema of a raw shape, and leaves anything else as it is.', `@param {${either}} source`)}
${file.typed(signatures)}function ${name}(source${file.typed(`: ${either}`)})${file.typed(': unknown')} {
  return !source || '~standard' in source ? source : ${z}.object(source);
}`;
  });
}

/** What goes before and after the expression at `place`. Undefined where v2 takes it as it is. */
export function schemaWrapper(
  file: FileContext,
  place: ts.Node,
  { values, isPrompt, isShape }: SchemaUse,
): [string, string] | undefined {
  const { module, adapter } = flavourOf(file, values);
  // Without `$ref`, a schema that serves two prompt arguments keeps both descriptions.
  if (adapter)
    return [`${file.imports.need(adapter, 'fromZod3', false)}(`, isPrompt ? `, ${file.layout.string('none')})` : ')'];
  const kinds = kindsOf(file.trace, values);
  const isSurelyShape = kinds.size === 1 && kinds.has('shape');
  if (isShape || isSurelyShape) return [`${file.imports.zod(place, module)}.object(`, ')'];
  return kinds.has('shape') ? [`${asSchema(file, module)}(`, ')'] : undefined;
}
