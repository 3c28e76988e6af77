import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { typeUses } from '../../src/rule/type-uses.js';
import { SCOPE } from '../../src/sdk/packages.js';
import { descendants, functionReturning, outermost } from '../../src/syntax/nodes.js';
import { declarationsOf } from '../../src/syntax/scope.js';
import { findSdk, kindsOf, type Tracer } from '../../src/trace/index.js';
import { flavourOf } from '../zod/wrap.js';

const RESULTS: Record<string, string> = { ToolCallback: 'CallToolResult', PromptCallback: 'GetPromptResult' };

export const CALLBACK_TYPES: GeneratedModule = {
  name: 'mcp-callbacks',
  write: () => `import type {
  CallToolResult,
  GetPromptResult,
  ServerContext,
  StandardSchemaV1,
} from '${SCOPE}/server';

// The SDK's own callback types may also answer "input required", which code that calls them would have to handle.
// Written as a method, so that callbacks for different schemas fit one table.
type Callback<Schema, Result> = Schema extends StandardSchemaV1
  ? { call(args: StandardSchemaV1.InferOutput<Schema>, ctx: ServerContext): Result | Promise<Result> }['call']
  : (ctx: ServerContext) => Result | Promise<Result>;

export type ToolCallback<Schema = undefined> = Callback<Schema, CallToolResult>;
export type PromptCallback<Schema = undefined> = Callback<Schema, GetPromptResult>;
`,
};

/** Whether the project calls such a callback itself and relies on what comes back. */
function readsResults({ sources, trace, siblings }: Subproject): boolean {
  const typed = sources.filter((source) => /(Tool|Prompt)Callback/.test(source.text));
  const near = new Set(typed.flatMap((source) => [source, ...trace.project.importersOf(source)]));
  const isUsed = (call: ts.Node): boolean => {
    const outer = outermost(ts.isAwaitExpression(call.parent) ? call.parent : call);
    const fn = functionReturning(outer);
    return fn ? fn.type !== undefined : !ts.isExpressionStatement(outer.parent);
  };
  const registering = siblings
    .flatMap((subproject) => subproject.sources)
    .filter((source) => /\.(tool|prompt|register(Tool|Prompt))\b/.test(source.text));
  return [...registering, ...near].some(
    (source) =>
      source.isTypeScript &&
      descendants(source.tree, ts.isCallExpression).some(
        (call) =>
          call.arguments.length <= 2 && isUsed(call) && findSdk(trace.shallow(call.expression), /^Handler[01]$/)?.v1,
      ),
  );
}

/** Whether a type parameter may be a shape, or else a schema or nothing, as v1's own was. */
function isShapeOrOther(trace: Tracer, type: ts.TypeNode | undefined): boolean {
  if (!type || !ts.isTypeReferenceNode(type) || !ts.isIdentifier(type.typeName)) return false;
  if (!declarationsOf(type.typeName).some(ts.isTypeParameterDeclaration)) return false;
  const kinds = kindsOf(trace, trace.type(type));
  return kinds.has('shape') && kinds.has('schema');
}

/** Such a type is there to hold the callbacks of different tools, which v2's own types do not allow. */
function holdsAnyCallback({ sources, trace }: Subproject): boolean {
  return sources
    .filter((source) => source.isTypeScript)
    .flatMap((source) => Object.keys(RESULTS).flatMap((name) => source.named(name)))
    .some(({ parent }) => ts.isTypeReferenceNode(parent) && isShapeOrOther(trace, parent.typeArguments?.[0]));
}

function schemaType(file: FileContext, shape: ts.TypeNode): Edit | undefined {
  const values = file.trace.type(shape);
  const kinds = kindsOf(file.trace, values);
  if (kinds.has('standard') || (kinds.size === 1 && kinds.has('undefined'))) return undefined;
  const { module, adapter } = flavourOf(file, values);
  const [open, close] = adapter ? [`${file.imports.need(adapter, 'Zod3', true)}<`, '>'] : ['', ''];
  if (file.source.isTypeScript && isShapeOrOther(file.trace, shape)) {
    const [z, type] = [file.imports.zod(shape, module, true), shape.getText()];
    const ofShape = `${type} extends ${z}.ZodRawShape ? ${open}${z}.ZodObject<${type}>${close}`;
    return replace(shape, `${ofShape} : ${type} extends ${z}.ZodType ? ${open}${type}${close} : undefined`);
  }
  if (kinds.has('schema')) return adapter && wrap(shape, open, close);
  if (!file.source.isTypeScript) return wrap(shape, `import(${file.layout.string(module)}).ZodObject<`, '>');
  const name = ts.isTypeReferenceNode(shape) && ts.isIdentifier(shape.typeName) ? shape.typeName : undefined;
  const [declaration] = name ? declarationsOf(name) : [];
  // For a type parameter, only the very type that `z.object()` returns is accepted where the callback is registered.
  if (declaration && ts.isTypeParameterDeclaration(declaration) && !adapter) {
    return wrap(shape, `ReturnType<typeof ${file.imports.zod(shape, module, true)}.object<`, '>>');
  }
  const isNamedImport =
    declaration &&
    ts.isImportSpecifier(declaration) &&
    declaration.parent.parent.parent.moduleSpecifier.getText().includes('zod');
  const [existing] = isNamedImport ? declaration.parent.elements.filter((it) => it.name.text === 'ZodObject') : [];
  const zodObject = existing
    ? 'ZodObject'
    : isNamedImport
      ? file.imports.need(module, 'ZodObject', true)
      : `${file.imports.zod(shape, module, true)}.ZodObject`;
  return wrap(shape, `${open}${zodObject}<`, `>${close}`);
}

export const callbackTypes: Rule = {
  id: 'callback-types',
  summary: 'Give `ToolCallback` and its kin a schema type, not a shape',
  details: `v2's callback types take the type of a schema. They may also return "input required", so where the project calls
such a callback and uses the result, the types come from a small generated file that keeps v1's result type.`,
  trigger: /\b(ToolCallback|PromptCallback|AnyToolHandler)\b/,
  *check(file): Iterable<Report> {
    for (const name of ['ToolCallback', 'PromptCallback', 'AnyToolHandler']) {
      for (const use of typeUses(file, name)) {
        const [shape] = use.node.typeArguments ?? [];
        const isShape = shape && (use.v1 || kindsOf(file.trace, file.trace.type(shape)).has('shape'));
        const fix = isShape ? [schemaType(file, shape) ?? []].flat() : [];
        if (
          use.v1 &&
          name in RESULTS &&
          file.source.isTypeScript &&
          (file.subproject.fact(readsResults) || file.subproject.fact(holdsAnyCallback))
        ) {
          const written = file.source.text.slice(use.name.start, use.name.end);
          fix.push(
            replace(
              use.name,
              file.imports.need(CALLBACK_TYPES, name, true, /^\w+$/.test(written) ? written : undefined),
            ),
          );
        }
        if (fix.length > 0) yield { at: use.node, message: `${name} takes a schema type in v2`, fix };
      }
    }
  },
};
