// Follows every schema of a package, to find out whether the package behaves the same on zod 4.
import { ts } from 'ts-morph';
import type { Edit } from '../../src/edit/edits.js';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  type Access,
  accessedName,
  accessOn,
  bindingKey,
  callOf,
  isAccess,
  isFunction,
  isInvocation,
  isOperation,
  keyOf,
  loadedSpecifier,
  methodName,
  outermost,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import { appMethodOf, type Escape, flowOf, isZod, type Tracer } from '../../src/trace/index.js';
import { closure, specifiersOf } from '../../src/workspace/import-graph.js';
import { adaptersOf } from './adapter.js';
import { ACCEPTED } from './grammar/checks.js';
import { Grammar } from './grammar/grammar.js';
import type { Verdict } from './grammar/messages.js';
import type { Traits } from './grammar/traits.js';
import { expectedMessages, verdictsOnErrors } from './own-parsing.js';
import type { SchemaPlace } from './schema-places.js';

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

/** Types that zod 4 has too. Where one of them no longer fits, the type check of the plan says so. */
const KEPT_TYPES =
  /^(infer|input|output|TypeOf|Schema|Zod(Type|TypeAny|Schema|RawShape|Object|String|Number|Boolean|Array|Optional|Nullable|Default|Literal|Union|Unknown|Any|Error|Issue))$/;
const PARSES = /^(safeP|p)arse(Async)?$/;
const ANY_KEY = '*';
const MAX_KEYS = 6;

/** Every import, export or load of one of these specifiers. */
export function loadsOf(source: Source, specifiers: string[]): ts.Node[] {
  return specifiers
    .flatMap((specifier) => source.named(specifier))
    .filter(
      ({ parent }) => ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || loadedSpecifier(parent),
    );
}

class Auditor {
  readonly audit: Audit = { obstacles: [], rewrites: [], differences: [] };
  /** Each as the type of the receiver and the name. */
  readonly members = new Set<string>();
  seesErrors = false;
  private readonly trace: Tracer;
  private readonly grammar: Grammar;
  private readonly visited = new Map<ts.Node, Set<string>>();
  /** `keys` lead from the value of the node to a schema. With none, it is one itself, or zod's namespace. */
  private readonly queue: [node: ts.Node, keys: string[], depth: number][] = [];
  private readonly unlisted: NonNullable<Traits['unlisted']>[] = [];
  private readonly exposed: Set<string>;

  constructor(
    private readonly subproject: Subproject,
    private readonly stopsEarly: boolean,
  ) {
    const { project, pkg } = subproject;
    this.trace = subproject.trace;
    this.grammar = new Grammar(this.trace);
    const reExported = (path: string): string[] =>
      (project.source(path)?.tree.statements ?? []).flatMap((it) =>
        ts.isExportDeclaration(it) && it.moduleSpecifier
          ? (project.modules.resolve(keyOf(it.moduleSpecifier) ?? '', path) ?? [])
          : [],
      );
    this.exposed = closure(pkg.manifest.private ? [] : project.exportedEntries(pkg), reExported);
  }

  get isDone(): boolean {
    return this.stopsEarly && this.audit.obstacles.length > 0;
  }

  take(node: ts.Node, { obstacle, rewrite }: Verdict): void {
    if (obstacle) this.block(node, obstacle);
    else if (rewrite && !this.subproject.project.workspace.isTarget(sourceOf(node).path))
      this.block(node, 'a schema outside the paths to migrate that needs a change');
    else if (rewrite) this.audit.rewrites.push({ node, edits: rewrite });
  }

  checkImport(specifier: ts.Node): undefined {
    const { parent } = specifier;
    if (loadedSpecifier(parent)) return this.visit(parent, []);
    const clause = ts.isImportDeclaration(parent) ? parent.importClause : undefined;
    if (!clause) return this.block(specifier, 'an export of zod itself');
    const { namedBindings } = clause;
    const bindings = [
      ...(clause.name ? [clause] : []),
      ...(!namedBindings ? [] : ts.isNamedImports(namedBindings) ? namedBindings.elements : [namedBindings]),
    ];
    for (const binding of bindings) {
      const name = ts.isImportSpecifier(binding) ? (binding.propertyName ?? binding.name).text : 'z';
      for (const reference of referencesTo(binding)) {
        const { parent } = reference;
        if (name !== 'z') this.checkName(reference, name);
        else if (ts.isQualifiedName(parent)) this.checkName(parent, parent.right.text);
        else this.visit(reference, []);
      }
    }
  }

  /** Works through the places that were found so far, and those that they lead to. */
  run(): void {
    const exits: Escape[] = [];
    for (const [node, keys, depth] of this.queue) {
      if (this.isDone) break;
      const id = keys.join('.');
      if (keys[0] === ANY_KEY && depth === 0 && !this.visited.get(node)?.has(id)) this.visit(node, keys.slice(1), 1);
      const { uses, escapes } = flowOf(this.trace, node, { depth, entersLiterals: false });
      for (const use of uses) {
        const seen = this.visited.get(use) ?? new Set();
        if (seen.has(id)) continue;
        this.visited.set(use, seen.add(id));
        this.checkUse(use, keys);
      }
      exits.push(...escapes);
    }
    this.queue.length = 0;
    for (const { at } of this.isDone ? [] : exits.filter((it) => !this.isJudged(it)))
      this.block(at, 'a schema that goes where mcp-migrate cannot follow it');
  }

  /** Some schemas parse the same and are advertised another way, which matters only where they reach the SDK. */
  checkAdvertised(places: SchemaPlace[]): void {
    for (const isOutput of [false, true]) {
      const applies = (it: Traits['unlisted']): boolean => it !== undefined && (isOutput || it.asInput);
      if (!this.unlisted.some(applies)) continue;
      const own = places.filter(({ key }) => (key === 'outputSchema') === isOutput);
      const reached = new Set<Traits | undefined>();
      for (const { node } of own) {
        let isTraced = true;
        const fresh = (parts: (Traits | undefined)[]): Traits[] => {
          isTraced &&= !parts.includes(undefined);
          return parts.flatMap((it) => (it && !reached.has(it) && reached.add(it) ? it : []));
        };
        for (const { unlisted } of closure(fresh(this.grammar.partsOf(node)), (it) => fresh(it.parts())))
          if (unlisted && applies(unlisted)) this.block(unlisted.at, unlisted.what);
        if (!isTraced)
          this.block(
            node,
            `a schema that cannot be traced, and may hold ${isOutput ? 'a default or a transform' : 'a date'}`,
          );
      }
    }
  }

  /** Whether it only goes to zod, or `checkUse` has dealt with it: as an argument, a property, or the owner of a member. */
  private isJudged({ at, call }: Escape): boolean {
    const { parent } = at;
    const isProperty = ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent);
    if (this.visited.has(at) && (isProperty || isInvocation(parent) || isAccess(parent))) return true;
    return call !== undefined && this.trace.values(call.expression).some(isZod);
  }

  private block(node: ts.Node, what: string): undefined {
    if (!this.audit.obstacles.some((it) => it.node === node))
      this.audit.obstacles.push({ path: sourceOf(node).path, node, what });
  }

  private visit(node: ts.Node, keys: string[], depth = 0): undefined {
    if (keys.length > MAX_KEYS) return this.block(node, 'a schema that is stored too deep to follow');
    this.queue.push([node, keys, depth]);
  }

  /** For an export of zod that makes no schema: a type, a class or a constant. */
  private checkName(node: ts.Node, name: string): undefined {
    const { parent } = outermost(node);
    const isType = ts.isTypeReferenceNode(parent) || ts.isTypeQueryNode(parent);
    const isTest =
      isOperation(parent, ts.SyntaxKind.InstanceOfKeyword) ||
      /^(toThrow|toBeInstanceOf)/.test(methodName(parent) ?? '');
    if (name === 'ZodError') this.seesErrors = true;
    if (isType ? KEPT_TYPES.test(name) : name === 'NEVER' || (name === 'ZodError' && isTest)) return;
    if (name !== 'ZodIssueCode' || accessedName(parent) !== 'custom')
      this.block(node, isType ? `the type ${name}` : name);
  }

  private checkUse(use: ts.Node, keys: string[]): undefined {
    const { parent } = use;
    const { project } = this.subproject;
    const { path } = sourceOf(use);
    const [key, ...rest] = keys;
    if (this.subproject.fact(adaptersOf).includes(path)) return;
    if (project.packageOf(path) !== this.subproject.pkg && !this.subproject.paths.includes(path))
      return this.block(use, 'a schema that another package uses');
    const isExported =
      ts.isExportSpecifier(parent) ||
      (ts.isVariableDeclaration(parent) && ts.getCombinedModifierFlags(parent) & ts.ModifierFlags.Export);
    if (isExported && this.exposed.has(path)) return this.block(use, 'a schema that the package exports');
    if (ts.isObjectBindingPattern(use)) {
      for (const element of use.elements) {
        const name = bindingKey(element);
        const matches = key === undefined || key === ANY_KEY || element.dotDotDotToken || name === key;
        for (const reference of matches ? referencesTo(element) : []) {
          if (key === undefined && name !== 'z') this.checkName(reference, name ?? 'the rest of zod');
          else this.visit(reference, element.dotDotDotToken ? keys : rest);
        }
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

  private checkMember(access: Access, name: string | undefined): undefined {
    const values = this.trace.values(access.expression);
    const chain = values.find(isZod)?.path;
    // The search also gives what lies beside a schema in a list.
    if (chain === undefined && values.some(({ kind }) => kind !== 'unknown' && kind !== 'sdk')) return;
    if (chain === undefined) return this.block(access, 'a use of a schema that cannot be traced');
    if (name === undefined) return this.block(access, 'a computed member of a schema');
    const call = callOf(access);
    if (chain.endsWith('.shape')) return this.visit(access, []);
    if (!call) {
      if (/^(z|coerce|shape)$/.test(name)) return this.visit(access, name === 'shape' ? [ANY_KEY] : []);
      if (/^(\.z)?$/.test(chain)) return this.checkName(access, name);
      const isEnum = this.grammar.traitsOf(access.expression)?.kind === 'enum';
      const isIndexed = name === 'options' && ts.isElementAccessExpression(accessOn(access) ?? access);
      return isEnum && /^(options|enum)$/.test(name) && !isIndexed ? undefined : this.block(access, `.${name}`);
    }
    if (PARSES.test(name)) {
      this.seesErrors = true;
      return;
    }
    const judgement = this.grammar.judge(call);
    const { traits } = judgement;
    this.take(access, judgement);
    if (name === 'lazy' && traits?.parts().some((it) => it?.missing !== 'refused'))
      this.block(access, 'z.lazy() of what may be optional');
    if (traits?.unlisted) this.unlisted.push(traits.unlisted);
    this.members.add(`${traits?.kind} ${name}`);
    this.visit(call, []);
  }

  private checkArgument(use: ts.Node, call: ts.CallExpression | ts.NewExpression, keys: string[]): undefined {
    if (loadedSpecifier(use) && /import(Star|Default)/.test(call.expression.getText())) return this.visit(call, keys);
    if (ts.isCallExpression(call) && appMethodOf(this.trace, call)) return;
    const callees = this.trace.values(call.expression);
    if (callees.some((it) => it.kind === 'sdk' && it.path === 'typeof completable')) return this.visit(call, keys);
    const isFollowed = callees.some(
      (it) =>
        it.kind === 'sdk' || isZod(it) || (it.kind === 'node' && (isFunction(it.node) || ts.isClassLike(it.node))),
    );
    const callee = call.expression.getText().slice(0, 40).replace(/\s+/g, '');
    if (!isFollowed && callee !== 'Object.keys') this.block(use, `a schema that is passed to ${callee}`);
  }
}

/** For the code that loads zod by one of `specifiers`. With `stopsEarly`, one obstacle is enough. */
export function auditZod(
  subproject: Subproject,
  specifiers: string[],
  places: SchemaPlace[],
  stopsEarly: boolean,
): Audit {
  const auditor = new Auditor(subproject, stopsEarly);
  const { obstacles } = auditor.audit;
  for (const document of subproject.documents) {
    const { path, text } = document;
    if (auditor.isDone) break;
    if (!text.includes('zod') || !specifiersOf(document).some((it) => specifiers.includes(it))) continue;
    if (subproject.fact(adaptersOf).includes(path)) continue;
    const source = subproject.project.source(path);
    if (!source) obstacles.push({ path, what: 'a file that cannot be parsed' });
    for (const specifier of source ? loadsOf(source, specifiers) : []) auditor.checkImport(specifier);
    auditor.run();
  }
  if (!auditor.isDone) auditor.checkAdvertised(places);
  if (auditor.seesErrors && !auditor.isDone) {
    for (const [node, verdict] of verdictsOnErrors(subproject)) auditor.take(node, verdict);
    for (const node of expectedMessages(subproject))
      auditor.take(node, { obstacle: 'a test that expects the wording of zod 3' });
  }
  const applying = ACCEPTED.filter(([members]) => [...auditor.members].some((member) => members.test(member)));
  return { ...auditor.audit, differences: applying.map(([, difference]) => difference) };
}
