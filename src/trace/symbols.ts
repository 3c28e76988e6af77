// Follows a name through imports and re-exports to where it is declared.
import { ts } from 'ts-morph';
import { isSdkSpecifier, isV1Specifier } from '../sdk/packages.js';
import { findV1Export } from '../sdk/v1-exports.js';
import {
  accessedName,
  accessOn,
  assignedTo,
  hasModifier,
  isAccess,
  keyOf,
  stringOf,
  withOwner,
} from '../syntax/nodes.js';
import { declarationsOf, lookUp, type Meaning } from '../syntax/scope.js';
import { type Source, sourceOf } from '../syntax/source.js';
import { sdkExport } from './sdk-model.js';
import type { Tracer } from './tracer.js';
import { UNKNOWN, UNREADABLE, unknownFrom, type Value } from './values.js';

/** A declaration or exported expression of the project, or else a value from outside it. */
export type Target = { node: ts.Node } | { value: Value };

/** The name under which `module.exports = …` and `export = …` are listed. */
export const WHOLE_MODULE = 'export=';

interface Exports {
  byName: Map<string, ts.Node[]>;
  stars: ts.Expression[];
}

const exportsBySource = new WeakMap<Source, Exports>();

/** The exported name, if `node` is `module.exports`, or a member of it or of `exports`. */
export function commonJsExportName(node: ts.Node): string | undefined {
  const isExports = (it: ts.Node): boolean =>
    keyOf(it) === 'exports' || (isAccess(it) && accessedName(it) === 'exports' && keyOf(it.expression) === 'module');
  if (!isAccess(node)) return undefined;
  if (isExports(node)) return WHOLE_MODULE;
  return isExports(node.expression) ? accessedName(node) : undefined;
}

function exportsOf(source: Source): Exports {
  const known = exportsBySource.get(source);
  if (known) return known;
  const exports: Exports = { byName: new Map(), stars: [] };
  const add = (name: string | undefined, node: ts.Node | undefined): void => {
    if (name && node) exports.byName.set(name, [...(exports.byName.get(name) ?? []), node]);
  };
  const addVariable = (node: ts.VariableDeclaration | ts.BindingElement): void => {
    if (ts.isIdentifier(node.name)) add(node.name.text, node);
    else for (const element of node.name.elements) if (ts.isBindingElement(element)) addVariable(element);
  };
  for (const statement of source.tree.statements) {
    if (ts.isExportAssignment(statement))
      add(statement.isExportEquals ? WHOLE_MODULE : 'default', statement.expression);
    else if (ts.isExportDeclaration(statement)) {
      const { exportClause, moduleSpecifier } = statement;
      if (!exportClause) exports.stars.push(moduleSpecifier as ts.Expression);
      else if (ts.isNamespaceExport(exportClause)) add(exportClause.name.text, exportClause);
      else for (const element of exportClause.elements) add(element.name.text, element);
    } else if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) {
      if (ts.isVariableStatement(statement)) statement.declarationList.declarations.forEach(addVariable);
      else if (hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) add('default', statement);
      else add(keyOf((statement as ts.DeclarationStatement).name), statement);
    }
  }
  for (const name of source.named('exports')) {
    const whole = withOwner(name);
    const target = accessOn(whole) ?? whole;
    add(commonJsExportName(target), assignedTo(target));
  }
  exportsBySource.set(source, exports);
  return exports;
}

export function moduleValue(trace: Tracer, literal: ts.Node | undefined, loadedAt?: ts.Node): Value {
  const specifier = stringOf(literal);
  if (!literal || specifier === undefined) return UNKNOWN;
  if (isSdkSpecifier(specifier)) return { kind: 'module', specifier, loadedAt };
  const { modules } = trace.project;
  const from = sourceOf(literal).path;
  const path = modules.resolve(specifier, from);
  const source = path === undefined ? undefined : trace.project.source(path);
  if (source) return { kind: 'module', specifier, source };
  return modules.isDependency(specifier, from) ? { kind: 'external', module: specifier, path: '' } : UNREADABLE;
}

/** What `export = …` or `module.exports = …` makes of a module. */
export function wholeExport(source: Source): ts.Node[] {
  return exportsOf(source).byName.get(WHOLE_MODULE) ?? [];
}

export function exportedTargets(
  trace: Tracer,
  module: Value,
  name: string,
  meaning: Meaning,
  seen = new Set<unknown>(),
): Target[] {
  if (module.kind === 'external') {
    return [{ value: name === 'default' ? module : { ...module, path: `${module.path}.${name}` } }];
  }
  if (module.kind !== 'module') return [{ value: unknownFrom(module) }];
  const { source, specifier } = module;
  if (!source) return [{ value: name === 'default' ? module : sdkExport(specifier, name) }];
  const key = `${source.path} ${name}`;
  if (seen.has(key)) return [];
  seen.add(key);
  const { byName, stars } = exportsOf(source);
  const own = byName.get(name) ?? (name === 'default' ? byName.get(WHOLE_MODULE) : undefined);
  if (own) return own.flatMap((node) => follow(trace, node, meaning, seen));
  if (meaning === 'type' && !source.isTypeScript) {
    const typedefs = lookUp(name, source.tree, 'type').filter((it) => it.kind >= ts.SyntaxKind.FirstJSDocNode);
    if (typedefs.length > 0) return typedefs.map((node) => ({ node }));
  }
  const starred = stars.map((star) => moduleValue(trace, star));
  const inProject = starred.flatMap((it) =>
    it.kind === 'module' && it.source ? exportedTargets(trace, it, name, meaning, seen) : [],
  );
  if (inProject.length > 0) return inProject;
  const sdk = starred.filter(
    (it) => it.kind === 'module' && !it.source && (!isV1Specifier(it.specifier) || findV1Export(it.specifier, name)),
  );
  const [outside] = [...sdk, ...starred.filter((it) => it.kind === 'external')];
  return outside ? exportedTargets(trace, outside, name, meaning, seen) : [];
}

/** Looks through `node` if it is an import or an export of something else. */
export function follow(trace: Tracer, node: ts.Node, meaning: Meaning, seen?: Set<unknown>): Target[] {
  const through = (specifier: ts.Node | undefined, name: string): Target[] => {
    const module = moduleValue(trace, specifier);
    const targets = exportedTargets(trace, module, name, meaning, seen);
    if (targets.length > 0 || module.kind !== 'module') return targets;
    return [{ value: name === 'default' ? module : { kind: 'deferred', values: () => trace.member([module], name) } }];
  };
  if (ts.isImportSpecifier(node))
    return through(node.parent.parent.parent.moduleSpecifier, (node.propertyName ?? node.name).text);
  if (ts.isImportClause(node)) return through(node.parent.moduleSpecifier, 'default');
  if (ts.isNamespaceImport(node)) return [{ value: moduleValue(trace, node.parent.parent.moduleSpecifier, node) }];
  if (ts.isNamespaceExport(node)) return [{ value: moduleValue(trace, node.parent.moduleSpecifier, node) }];
  if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
    return [{ value: moduleValue(trace, node.moduleReference.expression, node) }];
  }
  if (ts.isExportSpecifier(node)) {
    const { moduleSpecifier } = node.parent.parent;
    const { text } = node.propertyName ?? node.name;
    if (moduleSpecifier) return through(moduleSpecifier, text);
    return lookUp(text, node, meaning).flatMap((it) => follow(trace, it, meaning, seen));
  }
  if (ts.isIdentifier(node) && meaning === 'type')
    return declarationsOf(node).flatMap((it) => follow(trace, it, meaning, seen));
  return [{ node }];
}

export function targetValues(trace: Tracer, targets: Target[]): Value[] {
  return targets.flatMap((target) => {
    if ('value' in target) return target.value;
    return ts.isExpression(target.node) ? trace.shallow(target.node) : trace.declaration(target.node);
  });
}
