// Follows every schema of a package, to find out whether the package behaves the same on zod 4.
import { ts } from 'ts-morph';
import type { Edit } from '../../src/edit/edits.js';
import { Layout } from '../../src/edit/layout.js';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  accessedName,
  bindingKey,
  callOf,
  descendants,
  isAccess,
  isFunction,
  isInvocation,
  keyOf,
  loadedSpecifier,
} from '../../src/syntax/nodes.js';
import { declarationsOf, isReference, referencesTo } from '../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import { isZod, type Tracer, usesOf } from '../../src/trace/index.js';
import { closure, specifiersOf } from '../../src/workspace/import-graph.js';
import { ACCEPTED, verdictOn } from './differences.js';
import type { Slot } from './slots.js';

export interface Obstacle {
  path: string;
  node?: ts.Node;
  what: string;
}

export interface Audit {
  obstacles: Obstacle[];
  rewrites: { node: ts.Node; edits: Edit[] }[];
  /** The accepted differences that apply. */
  differences: string[];
}

const SAFE_TYPES = /^(infer|input|output|TypeOf)$/;
const ANY_KEY = '*';

class Auditor {
  readonly audit: Audit = { obstacles: [], rewrites: [], differences: [] };
  readonly members = new Set<string>();
  private readonly trace: Tracer;
  private readonly visited = new Map<ts.Node, Set<string>>();
  private readonly layouts = new Map<Source, Layout>();
  private readonly hasDefaults: boolean;
  private readonly exposed: Set<string>;

  constructor(
    private readonly subproject: Subproject,
    private readonly stopsEarly: boolean,
  ) {
    const { project, pkg } = subproject;
    this.trace = subproject.trace;
    this.hasDefaults = subproject.documents.some(({ text }) => text.includes('.default('));
    const reExported = (path: string): string[] =>
      (project.source(path)?.tree.statements ?? []).flatMap((it) =>
        ts.isExportDeclaration(it) && it.moduleSpecifier
          ? (project.modules.resolve(keyOf(it.moduleSpecifier) ?? '', path) ?? [])
          : [],
      );
    this.exposed = closure(pkg.manifest.private ? [] : project.exportedEntries(pkg), reExported);
  }

  block(node: ts.Node, what: string): undefined {
    this.audit.obstacles.push({ path: sourceOf(node).path, node, what });
  }

  checkImport(specifier: ts.Node): undefined {
    const { parent } = specifier;
    if (loadedSpecifier(parent)) return this.visit(parent, []);
    const clause = ts.isImportDeclaration(parent) ? parent.importClause : undefined;
    if (!clause) return this.block(specifier, 'zod is handed on');
    const { namedBindings } = clause;
    const bindings = [
      ...(clause.name ? [clause] : []),
      ...(!namedBindings ? [] : ts.isNamedImports(namedBindings) ? namedBindings.elements : [namedBindings]),
    ];
    for (const binding of bindings) {
      const name = ts.isImportSpecifier(binding) ? (binding.propertyName ?? binding.name).text : 'z';
      if (name !== 'z' && !SAFE_TYPES.test(name)) this.block(binding, name);
      else if (name === 'z') for (const reference of referencesTo(binding)) this.checkReference(reference);
    }
  }

  private checkReference(reference: ts.Identifier): undefined {
    const { parent } = reference;
    if (!ts.isQualifiedName(parent)) this.visit(reference, []);
    else if (!SAFE_TYPES.test(parent.right.text)) this.block(parent, `the type ${parent.right.text}`);
  }

  /** `keys` lead from the value of `node` to a schema. With none, it is one itself, or zod's namespace. */
  private visit(node: ts.Node, keys: string[], depth = 0): undefined {
    if (keys.length > 4 || (this.stopsEarly && this.audit.obstacles.length > 0)) return;
    const id = keys.join('.');
    if (keys[0] === ANY_KEY && depth === 0 && !this.visited.get(node)?.has(id)) this.visit(node, keys.slice(1), 1);
    for (const use of usesOf(this.trace, node, { depth, entersLiterals: false })) {
      const seen = this.visited.get(use) ?? new Set();
      if (seen.has(id)) continue;
      this.visited.set(use, seen.add(id));
      this.checkUse(use, keys);
    }
  }

  private checkUse(use: ts.Node, keys: string[]): undefined {
    const { parent } = use;
    const { project } = this.subproject;
    const { path } = sourceOf(use);
    const [key, ...rest] = keys;
    if (project.packageOf(path) !== this.subproject.pkg && !this.subproject.paths.includes(path))
      return this.block(use, 'a schema that another package uses');
    const isExported =
      ts.isExportSpecifier(parent) ||
      (ts.isVariableDeclaration(parent) && ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export);
    if (isExported && this.exposed.has(path)) return this.block(use, 'a schema that the package exports');
    if (ts.isObjectBindingPattern(use)) {
      for (const element of use.elements) {
        if (key === undefined && bindingKey(element) !== 'z') this.block(element, 'destructuring of zod');
        const matches = key === undefined || key === ANY_KEY || element.dotDotDotToken || bindingKey(element) === key;
        for (const reference of matches ? referencesTo(element) : [])
          this.visit(reference, element.dotDotDotToken ? keys : rest);
      }
    } else if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent))
      this.visit(parent.parent, [keyOf(parent.name) ?? ANY_KEY, ...keys]);
    else if (ts.isArrayLiteralExpression(parent)) this.visit(parent, [ANY_KEY, ...keys]);
    else if (isAccess(parent) && parent.expression === use) {
      const name = accessedName(parent);
      if (key === undefined) this.checkMember(parent, name);
      else if (name === undefined || name === key || (key === ANY_KEY && !callOf(parent))) this.visit(parent, rest);
    } else if (isInvocation(parent) && parent.expression !== use) this.checkArgument(use, parent, keys);
  }

  private checkMember(
    access: ts.PropertyAccessExpression | ts.ElementAccessExpression,
    name: string | undefined,
  ): undefined {
    const chain = this.trace.values(access.expression).find(isZod)?.path;
    if (chain === undefined) return;
    if (name === undefined) return this.block(access, 'a computed member of a schema');
    const source = sourceOf(access);
    const layout = this.layouts.get(source) ?? new Layout(source, 0);
    this.layouts.set(source, layout);
    const verdict = verdictOn({ access, name, chain, layout, hasDefaults: this.hasDefaults });
    if (verdict && 'obstacle' in verdict) return this.block(access, verdict.obstacle);
    if (verdict && !this.subproject.project.workspace.isTarget(source.path))
      return this.block(access, `.${name}() outside the target`);
    if (verdict) this.audit.rewrites.push({ node: access, edits: verdict.rewrite });
    this.members.add(name).add(chain.includes('.string(') ? `string ${name}` : name);
    if (name !== 'options' && !(name === 'enum' && !callOf(access)))
      this.visit(callOf(access) ?? access, name === 'shape' ? [ANY_KEY] : []);
  }

  private checkArgument(use: ts.Node, call: ts.CallExpression | ts.NewExpression, keys: string[]): undefined {
    if (loadedSpecifier(use) && /import(Star|Default)/.test(call.expression.getText())) return this.visit(call, keys);
    const callees = this.trace.values(call.expression);
    if (callees.some((it) => it.kind === 'sdk' && it.path === 'typeof completable')) return this.visit(call, keys);
    const isFollowed = callees.some(
      (it) =>
        it.kind === 'sdk' || isZod(it) || (it.kind === 'node' && (isFunction(it.node) || ts.isClassLike(it.node))),
    );
    if (!isFollowed)
      this.block(use, `a schema that is passed to ${call.expression.getText().slice(0, 40).replace(/\s+/g, '')}`);
  }
}

/** The code of a schema together with that of the schemas that it names. */
function definitionOf(trace: Tracer, node: ts.Node): string {
  const parts = closure([node], (part) =>
    [part, ...descendants(part, isReference)].flatMap((it) => {
      if (!isReference(it) && !isAccess(it)) return [];
      const made = trace
        .values(it)
        .flatMap((value) =>
          isZod(value) ? (value.call ?? []) : value.kind === 'node' && !isFunction(value.node) ? value.node : [],
        );
      return isReference(it) && declarationsOf(it).length === 0 ? [] : made;
    }),
  );
  return [...parts].map((part) => part.getText()).join('\n');
}

export function auditZod(subproject: Subproject, slots: Slot[], stopsEarly: boolean): Audit {
  const auditor = new Auditor(subproject, stopsEarly);
  for (const document of subproject.documents) {
    if (!document.text.includes('zod') || !specifiersOf(document).includes('zod')) continue;
    const source = subproject.project.source(document.path);
    if (!source) auditor.audit.obstacles.push({ path: document.path, what: 'a file that cannot be parsed' });
    for (const name of source?.named('zod') ?? []) {
      const isSpecifier =
        ts.isImportDeclaration(name.parent) || ts.isExportDeclaration(name.parent) || loadedSpecifier(name.parent);
      if (isSpecifier) auditor.checkImport(name);
    }
  }
  for (const { node, key } of slots) {
    const found = key === 'outputSchema' ? /\.(default|transform)\(/.exec(definitionOf(subproject.trace, node)) : null;
    if (found) auditor.block(node, `.${found[1]}() in an output schema`);
  }
  const applying = ACCEPTED.filter(([members]) => [...auditor.members].some((member) => members.test(member)));
  return { ...auditor.audit, differences: applying.map(([, difference]) => difference) };
}
