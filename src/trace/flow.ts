// Where a value goes: the opposite direction of the other questions.
import { ts } from 'ts-morph';
import {
  ASSIGNMENTS,
  accessedName,
  callOf,
  FALLBACKS,
  functionReturning,
  hasModifier,
  isAccess,
  isFunction,
  isInvocation,
  isOperation,
  isWrapper,
  keyOf,
  loadedSpecifier,
  methodName,
  parametersOf,
  receiverOf,
  unwrap,
} from '../syntax/nodes.js';
import { declarationsOf, referencesTo } from '../syntax/scope.js';
import { type Source, sourceOf } from '../syntax/source.js';
import { CALLS_WITH_ELEMENT, GIVES_ARGUMENT, GIVES_ELEMENT, GIVES_SAME_ELEMENTS } from './calls.js';
import { constructorsOf } from './expectations.js';
import { Reads } from './reads.js';
import { commonJsExportName, WHOLE_MODULE } from './symbols.js';
import type { Tracer } from './tracer.js';
import { identityOf, nodesOf, type Value } from './values.js';

const { SyntaxKind } = ts;
const MAX_NESTING = 2;

/** One search. `depth` counts the lists, maps and records around the value at a place. */
class Search {
  readonly found: ts.Node[] = [];
  private readonly seen = Array.from({ length: MAX_NESTING + 1 }, () => new Set<ts.Node>());
  private readonly queue: [ts.Node, number][] = [];

  constructor(
    private readonly trace: Tracer,
    private readonly entersLiterals: boolean,
  ) {}

  run(start: ts.Node, startDepth: number): void {
    this.reach(start, startDepth);
    for (const [node, depth] of this.queue) this.leave(node, depth);
  }

  private reach(node: ts.Node, depth: number): void {
    const seen = this.seen[depth];
    if (!seen || seen.has(node)) return;
    seen.add(node);
    this.queue.push([node, depth]);
    if (depth === 0) this.found.push(node);
  }

  private identitiesOf(node: ts.Node): Set<unknown> {
    const own = ts.isExpression(node) ? this.trace.values(node) : this.trace.declaration(node);
    return new Set(own.filter(({ kind }) => kind !== 'primitive' && kind !== 'unknown').map(identityOf));
  }

  /** Follows the reads that really give what `from` holds. */
  private readAs(reads: Reads, from: ts.Node, depth: number): void {
    for (const read of reads.isEmpty ? [] : reads.giving(this.identitiesOf(from))) {
      if (isAccess(read)) this.reach(read, depth);
      else if (ts.isExportSpecifier(read)) this.exportAs(read.name.text, from, depth, sourceOf(read));
      else this.bind(read, from, depth);
    }
  }

  private storeAs(name: string | undefined, from: ts.Node, depth: number): void {
    if (name === undefined) return;
    const { trace } = this;
    const reads = name.startsWith('#') ? new Reads(trace, name, sourceOf(from).named(name)) : trace.reads(name);
    this.readAs(reads, from, depth);
  }

  private exportAs(name: string, from: ts.Node, depth: number, source: Source): void {
    const importers = this.trace.project.importersOf(source);
    const names = name === WHOLE_MODULE ? [] : [source, ...importers].flatMap((it) => it.named(name));
    this.readAs(new Reads(this.trace, name, names), from, depth);
    if (name !== 'default' && name !== WHOLE_MODULE) return;
    const identities = this.identitiesOf(from);
    const isSame = (values: Value[]): boolean => this.trace.expand(values).some((it) => identities.has(identityOf(it)));
    for (const importer of importers) {
      for (const statement of importer.tree.statements) {
        const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
        if (clause?.name && isSame(this.trace.declaration(clause))) this.bind(clause, from, depth);
      }
      for (const { parent } of name === WHOLE_MODULE ? importer.named('require') : []) {
        const specifier = loadedSpecifier(parent)?.text;
        if (specifier && this.trace.project.modules.resolve(specifier, importer.path) === source.path)
          this.reach(parent, depth);
      }
    }
  }

  /** The value is given a name, or is taken apart by a pattern. */
  private bind(declaration: ts.NamedDeclaration | undefined, from: ts.Node, depth: number): void {
    if (!declaration) return;
    const { name } = declaration;
    if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))) {
      if (depth === 0) this.reach(name, 0);
      else if (ts.isArrayBindingPattern(name))
        for (const element of name.elements) this.bind(element as ts.BindingElement, from, depth - 1);
      return;
    }
    for (const reference of referencesTo(declaration)) this.reach(reference, depth);
    if (ts.isParameter(declaration) && declaration.modifiers) this.storeAs(keyOf(name), from, depth);
    const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
    if (hasModifier(statement, SyntaxKind.ExportKeyword)) {
      const exported = hasModifier(statement, SyntaxKind.DefaultKeyword) ? 'default' : keyOf(name);
      this.exportAs(exported ?? '', from, depth, sourceOf(declaration));
    }
  }

  private assign(place: ts.Node, from: ts.Node, depth: number): void {
    const target = unwrap(place);
    const exported = commonJsExportName(target);
    if (exported) this.exportAs(exported, from, depth, sourceOf(target));
    else if (ts.isIdentifier(target)) this.bind(declarationsOf(target)[0], from, depth);
    else if (isAccess(target) && accessedName(target) === undefined)
      this.assign(target.expression, target.expression, depth + 1);
    else this.storeAs(accessedName(target), from, depth);
  }

  private passTo(callback: ts.Node | undefined, from: ts.Node, depth: number): void {
    for (const fn of callback ? nodesOf(this.trace.values(callback), isFunction) : [])
      this.bind(parametersOf(fn)[0], from, depth);
  }

  private leaveAsReceiver(
    node: ts.Node,
    access: ts.PropertyAccessExpression | ts.ElementAccessExpression,
    depth: number,
  ): void {
    const name = accessedName(access);
    const call = callOf(access);
    if (depth > 0 && (name === undefined || /^\d+$/.test(name))) this.reach(access, depth - 1);
    if (!call || name === undefined) return;
    if (name === 'bind' || name === 'catch' || name === 'finally') this.reach(call, depth);
    else if (name === 'then') this.passTo(call.arguments[0], node, depth);
    if (depth === 0) return;
    if (GIVES_ELEMENT.has(name)) this.reach(call, depth - 1);
    if (GIVES_SAME_ELEMENTS.has(name)) this.reach(call, depth);
    if (name === 'entries') this.reach(call, depth + 1);
    if (CALLS_WITH_ELEMENT.has(name)) this.passTo(call.arguments[0], node, depth - 1);
  }

  private leaveAsArgument(node: ts.Node, call: ts.CallExpression | ts.NewExpression, depth: number): void {
    const index = call.arguments?.indexOf(node as ts.Expression) ?? -1;
    if (index < 0) return;
    const receiver = ts.isCallExpression(call) ? receiverOf(call) : undefined;
    if (receiver && /^(push|add|set|unshift)$/.test(methodName(call) ?? '')) this.assign(receiver, receiver, depth + 1);
    const callees = this.trace
      .values(call.expression)
      .flatMap((callee) => (callee.kind === 'module' ? this.trace.member([callee], 'default') : callee))
      .flatMap((callee) =>
        callee.kind === 'node' && ts.isClassLike(callee.node) ? constructorsOf(this.trace, callee.node) : callee,
      );
    for (const callee of callees) {
      if (callee.kind === 'node' && isFunction(callee.node)) {
        const parameters = parametersOf(callee.node);
        const rest =
          parameters.at(-1)?.dotDotDotToken && index >= parameters.length - 1 ? parameters.at(-1) : undefined;
        this.bind(rest ?? parameters[index], node, rest ? depth + 1 : depth);
      } else if (callee.kind === 'external') {
        if (GIVES_ARGUMENT.test(callee.path) || callee.path === '.Object.values') this.reach(call, depth);
        else if (callee.path === '.Object.entries' && depth > 0) this.reach(call, depth + 1);
        else if (callee.path === '.Map') this.reach(call, depth - 1);
      }
    }
  }

  private leaveAsResult(fn: ts.Node, depth: number): void {
    for (const use of this.trace.uses(fn)) {
      const call = callOf(use);
      const outer = ts.isCallExpression(use.parent) && use.parent.arguments[0] === use ? use.parent : undefined;
      const name = outer && methodName(outer);
      if (call) this.reach(call, depth);
      else if (outer && (name === 'then' || name === 'hoisted' || name === 'map'))
        this.reach(outer, name === 'map' ? depth + 1 : depth);
      else if (ts.isGetAccessor(fn) && use !== fn) this.reach(use, depth);
    }
  }

  private leave(node: ts.Node, depth: number): void {
    const { parent } = node;
    if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node)) return;
    if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) this.bind(node, node, depth);
    else if (ts.isClassLike(parent)) this.storeAs(keyOf((node as ts.MethodDeclaration).name), node, depth);
    else this.leaveAsExpression(node, depth);
  }

  private leaveAsExpression(node: ts.Node, depth: number): void {
    const { parent } = node;
    const property = ts.isObjectLiteralExpression(parent) ? node : parent;
    if (ts.isSpreadAssignment(parent) || ts.isSpreadElement(parent)) {
      if (!isInvocation(parent.parent)) this.reach(parent.parent, depth);
    } else if (property.parent && ts.isObjectLiteralExpression(property.parent)) {
      if (!this.entersLiterals) return;
      this.storeAs(keyOf((property as ts.PropertyAssignment).name), node, depth);
      this.reach(property.parent, depth + 1);
    } else if (isWrapper(parent) || ts.isAwaitExpression(parent) || isOperation(parent, ...FALLBACKS))
      this.reach(parent, depth);
    else if (isOperation(parent, SyntaxKind.CommaToken, SyntaxKind.AmpersandAmpersandToken, ...ASSIGNMENTS)) {
      if (parent.right !== node) return;
      this.reach(parent, depth);
      if (ASSIGNMENTS.includes(parent.operatorToken.kind)) this.assign(parent.left, node, depth);
    } else if (ts.isConditionalExpression(parent)) {
      if (parent.condition !== node) this.reach(parent, depth);
    } else if (ts.isVariableDeclaration(parent) || ts.isParameter(parent) || ts.isBindingElement(parent))
      this.bind(parent, node, depth);
    else if (ts.isPropertyDeclaration(parent)) this.storeAs(keyOf(parent.name), node, depth);
    else if (ts.isArrayLiteralExpression(parent)) this.reach(parent, depth + 1);
    else if (isAccess(parent) && parent.expression === node) this.leaveAsReceiver(node, parent, depth);
    else if (isInvocation(parent)) this.leaveAsArgument(node, parent, depth);
    else if (ts.isExportSpecifier(parent)) this.exportAs(parent.name.text, node, depth, sourceOf(node));
    else if (ts.isExportAssignment(parent))
      this.exportAs(parent.isExportEquals ? WHOLE_MODULE : 'default', node, depth, sourceOf(node));
    else if (ts.isForOfStatement(parent) && depth > 0 && ts.isVariableDeclarationList(parent.initializer)) {
      const [variable] = parent.initializer.declarations;
      const isMap = this.trace.values(node).some((value) => value.kind === 'collection' && value.isMap);
      this.bind(variable, node, isMap ? depth : depth - 1);
    } else {
      const fn = functionReturning(node);
      if (fn) this.leaveAsResult(fn, depth);
    }
  }
}

interface SearchOptions {
  /** 1 to follow the elements of `node` in place of `node` itself. */
  depth?: number;
  /** Whether to go on where the value becomes a property of an object literal. */
  entersLiterals?: boolean;
}

export function usesOf(
  trace: Tracer,
  node: ts.Node,
  { depth = 0, entersLiterals = true }: SearchOptions = {},
): ts.Node[] {
  const search = new Search(trace, entersLiterals);
  search.run(node, depth);
  return search.found;
}
