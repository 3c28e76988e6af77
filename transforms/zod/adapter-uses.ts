// Where a project that is on v2 uses the adapter that an earlier run wrote.
import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { callOf, descendants, keyOf, loadedSpecifier, outermost } from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';
import { adaptersOf } from './adapter.js';
import type { SchemaPlace } from './schema-places.js';

export interface AdapterUses {
  /** The calls that wrap a schema, each as the place of that schema. */
  wrapped: SchemaPlace[];
  /** Every `Zod3<…>`. */
  types: ts.TypeReferenceNode[];
  /** What we cannot take out, so that the adapter has to stay. */
  others: ts.Node[];
}

/** The named imports of a module, or undefined where it is loaded in another way. */
function bindingsAt(specifier: ts.Node): readonly ts.NamedDeclaration[] | undefined {
  const { parent } = specifier;
  const holder = ts.isImportDeclaration(parent)
    ? parent.importClause?.namedBindings
    : loadedSpecifier(parent) && ts.isVariableDeclaration(parent.parent)
      ? parent.parent.name
      : undefined;
  return holder && (ts.isNamedImports(holder) || ts.isObjectBindingPattern(holder)) ? holder.elements : undefined;
}

function loadsIn({ project }: Subproject, source: Source, adapter: string): ts.Node[] {
  const specifiers = specifiersIn(source.text).filter((it) => project.modules.resolve(it, source.path) === adapter);
  return descendants(source.tree, ts.isStringLiteralLike).filter(({ text }) => specifiers.includes(text));
}

export function adapterUsesOf(subproject: Subproject): AdapterUses {
  const { project, trace } = subproject;
  const uses: AdapterUses = { wrapped: [], types: [], others: [] };
  const loads = subproject.fact(adaptersOf).flatMap((adapter) =>
    project.graph
      .importersOf(adapter)
      .flatMap((path) => project.source(path) ?? [])
      .flatMap((source) => loadsIn(subproject, source, adapter)),
  );
  for (const specifier of loads) {
    const bindings = project.workspace.isTarget(sourceOf(specifier).path) ? bindingsAt(specifier) : undefined;
    if (!bindings) uses.others.push(specifier);
    for (const reference of bindings?.flatMap(referencesTo) ?? []) {
      const call = callOf(reference);
      const [node] = call?.arguments ?? [];
      if (call && node) {
        const key = keyOf((outermost(call).parent as ts.PropertyAssignment).name) ?? 'inputSchema';
        uses.wrapped.push({ node, values: trace.shallow(node), key, call, v1: false, isDistant: false });
      } else if (ts.isTypeReferenceNode(reference.parent)) uses.types.push(reference.parent);
      else uses.others.push(reference);
    }
  }
  return uses;
}
