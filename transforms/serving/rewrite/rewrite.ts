import { ts } from 'ts-morph';
import { dropTest, type Edit, insert, type Part, replace } from '../../../src/edit/edits.js';
import { importListOf } from '../../../src/edit/import-lists.js';
import type { Layout } from '../../../src/edit/layout.js';
import { type Action, type Addition, type Changes, editsIn } from '../../../src/edit/statements.js';
import type { FileContext } from '../../../src/rule/file-context.js';
import type { Subproject } from '../../../src/rule/subproject.js';
import { contains, isInvocation, keyOf, loadedSpecifier, unwrap } from '../../../src/syntax/nodes.js';
import { lookUp } from '../../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../../src/syntax/source.js';
import { ancestorsOf, isWithin, itemOf, itemsOf, nodesIn, targetOf } from '../../../src/syntax/statements.js';
import { declaredVariable, isExported, outsideReferences } from '../find/variables.js';
import { erasModule, type GeneratedName } from '../generated/eras-module.js';
import { Refusal } from './refusal.js';

/** The context of the file that a node is in. */
export type Files = (node: ts.Node) => FileContext;

/** The name that a statement declares, if it does nothing else. */
function soleDeclaration(item: ts.Node, layout: Layout): ts.NamedDeclaration | undefined {
  if (ts.isImportDeclaration(item)) {
    const { importClause: clause } = item;
    if (clause?.name) return clause.namedBindings ? undefined : clause;
    return clause?.namedBindings && ts.isNamespaceImport(clause.namedBindings) ? clause.namedBindings : undefined;
  }
  if (ts.isFunctionDeclaration(item) || ts.isTypeAliasDeclaration(item) || ts.isInterfaceDeclaration(item)) return item;
  if (ts.isMethodDeclaration(item)) return item;
  if (!ts.isVariableStatement(item) || importListOf(item, sourceOf(item), layout)) return undefined;
  const [variable, another] = item.declarationList.declarations;
  const value = variable?.initializer && unwrap(variable.initializer);
  if (!value || another) return undefined;
  const isPlain =
    ts.isFunctionLike(value) ||
    loadedSpecifier(value) ||
    !nodesIn(value).some((it) => isInvocation(it) || ts.isAwaitExpression(it) || targetOf(it));
  return isPlain ? variable : undefined;
}

/** A change to the serving code of a package, over any number of files. It is made whole or not at all. */
export class Rewrite implements Changes {
  readonly actions = new Map<ts.Node, Action>();
  readonly before = new Map<ts.Node, Addition[]>();
  readonly after = new Map<ts.Node, Addition[]>();
  /** What is worth knowing about it. */
  readonly notices: { at: ts.Node; message: string; advice: string }[] = [];
  /** Each is made for as long as its node is not dropped. */
  private readonly edits = new Map<ts.Node, Edit>();
  private readonly discarded = new Map<ts.Node, 'inside' | 'whole'>();
  /** What it calls of the generated module. */
  private readonly generatedNames: GeneratedName[] = [];
  private readonly module = erasModule(this.generatedNames);
  private readonly names: { name: string; scope: ts.Node }[] = [];

  constructor(
    readonly subproject: Subproject,
    readonly fileOf: Files,
  ) {}

  /** Keeps what `work` does, unless it throws a refusal. That is then the result. */
  tentatively<T>(work: () => T): T | Refusal {
    const maps: Map<ts.Node, unknown>[] = [this.actions, this.before, this.after, this.edits, this.discarded];
    const saved = maps.map((map) => [...map]);
    const lists = [this.names, this.notices, this.generatedNames];
    const lengths = lists.map(({ length }) => length);
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      for (const [index, map] of maps.entries()) {
        map.clear();
        for (const [node, value] of saved[index] ?? []) map.set(node, value);
      }
      for (const [index, list] of lists.entries()) list.length = lengths[index] ?? 0;
      return error;
    }
  }

  layoutOf(node: ts.Node): Layout {
    return this.fileOf(node).layout;
  }

  drop(item: ts.Node): void {
    this.actions.set(item, { kind: 'drop' });
  }

  /** Takes back what was to happen inside a node that is replaced as a whole. */
  discardInside(root: ts.Node): void {
    this.discarded.set(root, 'inside');
  }

  /** Takes back what was to happen to a node that an edit around it leaves out. */
  discard(node: ts.Node): void {
    this.discarded.set(node, 'whole');
  }

  /** Puts one branch of a conditional expression in its place. */
  choose(conditional: ts.ConditionalExpression, kept: ts.Expression): void {
    const { condition, whenTrue, whenFalse } = conditional;
    for (const part of [condition, whenTrue, whenFalse]) if (part !== kept) this.discard(part);
    this.replace(conditional, kept);
  }

  /** Puts one plain statement in the place of `item`. */
  swap(item: ts.Node, ...parts: Part[]): void {
    this.actions.set(item, { kind: 'swap', code: () => [...parts, this.layoutOf(item).semicolon] });
  }

  add(side: 'before' | 'after', item: ts.Node, addition: Addition): void {
    this[side].set(item, [...(this[side].get(item) ?? []), addition]);
  }

  replace(node: ts.Node, ...parts: Part[]): void {
    this.edits.set(node, replace(node, ...parts));
  }

  /** Makes an edit for as long as `anchor` is not dropped. */
  edit(anchor: ts.Node, edit: Edit): void {
    this.edits.set(anchor, edit);
  }

  /** The name by which the file of `near` can call a function of the generated module. */
  generated(near: ts.Node, name: GeneratedName): string {
    this.generatedNames.push(name);
    return this.fileOf(near).imports.need(this.module, name, false);
  }

  /** Adds a first parameter or argument. */
  prepend(owner: ts.Node, list: ts.NodeArray<ts.Node>, text: string): void {
    const [first] = list;
    const layout = this.layoutOf(owner);
    const gap = layout.gapBefore(first);
    this.edits.set(owner, first ? { ...replace(first, `${text},${gap}`, first), layer: 2 } : insert(list.pos, text));
  }

  /** Replaces a node of an import, and so keeps the import writer away from the statement. */
  replaceInImport(node: ts.Node, text: string): void {
    const statement = itemOf(node);
    const [head, tail] = [
      { start: statement.getStart(), end: node.getStart() },
      { start: node.end, end: statement.end },
    ];
    this.replace(statement, head, text, tail);
  }

  /** The first of `wanted` that is free in `scope`. It is not handed out there again. */
  name(scope: ts.Node, ...wanted: string[]): string {
    const isReserved = (name: string): boolean =>
      this.names.some((it) => it.name === name && (contains(it.scope, scope) || contains(scope, it.scope)));
    const name = this.fileOf(scope).freeName(wanted, scope, isReserved);
    this.names.push({ name, scope });
    return name;
  }

  isGone(node: ts.Node): boolean {
    for (const outer of [node, ...ancestorsOf(node)]) {
      const action = this.actions.get(outer);
      if (action?.kind === 'move') return false;
      if (outer === node ? this.discarded.get(outer) === 'whole' : this.discarded.has(outer)) return true;
      if (action && !(action.kind === 'unwrap' && isWithin(node, action.kept))) return true;
    }
    return false;
  }

  /** The statement that `item` takes the place of once branches are unwrapped, or else `item` itself. */
  surfaced(item: ts.Node): ts.Node {
    const outer = ancestorsOf(item).find((it) => {
      const action = this.actions.get(it);
      return action?.kind === 'unwrap' && action.kept.includes(item);
    });
    return outer ? this.surfaced(outer) : item;
  }

  /** What is left of some statements once branches are unwrapped. */
  remaining(items: readonly ts.Node[]): ts.Node[] {
    return items.flatMap((item) => {
      const action = this.actions.get(item);
      return action?.kind === 'unwrap' ? this.remaining(action.kept) : action ? [] : item;
    });
  }

  /** Whether a name written at `place` would stand for `declaration`. */
  sees(place: ts.Node, declaration: ts.Node): boolean {
    const name = keyOf((declaration as ts.NamedDeclaration).name) ?? '';
    if ([...lookUp(name, place, 'value'), ...lookUp(name, place, 'type')].some((it) => it === declaration)) return true;
    const item = itemOf(declaration);
    return this.surfaced(item) !== item && contains(this.surfaced(item).parent, place);
  }

  get sources(): Source[] {
    const nodes = [this.actions, this.before, this.after, this.edits].flatMap((map) => [...map.keys()]);
    return [...new Set(nodes.map(sourceOf))];
  }

  editsFor(source: Source): Edit[] {
    const isHere = (node: ts.Node): boolean => sourceOf(node) === source;
    const parents = [this.actions, this.before, this.after]
      .flatMap((map) => [...map.keys()])
      .filter(
        (item) =>
          isHere(item) && this.surfaced(item) === item && !this.isGone(item.parent) && !this.discarded.has(item.parent),
      )
      .map((item) => item.parent);
    return [
      ...[...new Set(parents)].flatMap((parent) => editsIn(parent, this, this.layoutOf(parent))),
      ...[...this.edits].flatMap(([anchor, edit]) => (isHere(anchor) && !this.isGone(anchor) ? edit : [])),
    ];
  }

  /** Drops the declarations that only dropped code used. Named imports are left to the import writer. */
  dropUnused(): void {
    for (const source of this.sources) {
      const { layout } = this.fileOf(source.tree);
      const items = nodesIn(source.tree).flatMap((node) => itemsOf(node) ?? []);
      for (let count = -1; count !== this.actions.size; ) {
        count = this.actions.size;
        const edits = this.editsFor(source);
        const isDropped = dropTest(edits);
        const written = edits.flatMap(({ parts }) => parts.filter((part) => typeof part === 'string')).join(' ');
        const words = new Set(written.split(/[^\w$#]+/));
        for (const item of items) {
          const declaration = soleDeclaration(item, layout);
          const variable = declaration && declaredVariable(declaration);
          if (!variable?.references.length || isExported(variable) || words.has(variable.name)) continue;
          if (
            this.actions.has(item) ||
            this.edits.has(declaration?.name as ts.Node) ||
            this.isGone(item) ||
            !variable.references.every(isDropped)
          )
            continue;
          if (outsideReferences(this.subproject.trace, variable).length === 0) this.drop(item);
        }
      }
    }
  }
}
