// Where a value goes: the opposite direction of the other questions. Whatever is not known to keep it in sight is an escape.
import { ts } from 'ts-morph';
import {
  type Access,
  ASSIGNMENTS,
  accessedName,
  assignedTo,
  bindingKey,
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
import { declarationsOf, isReference, referencesTo } from '../syntax/scope.js';
import { isParsed, type Source, sourceOf } from '../syntax/source.js';
import { CALLS_WITH_ELEMENT, GIVES_ARGUMENT, GIVES_ELEMENT, GIVES_SAME_ELEMENTS, isList } from './calls.js';
import { constructorsOf } from './expectations.js';
import { Reads } from './reads.js';
import { commonJsExportName, WHOLE_MODULE } from './symbols.js';
import type { Tracer } from './tracer.js';
import { identityOf, nodesOf, UNDEFINED, type Value } from './values.js';

export interface Escape {
  /** Where the value, or something that contains it, leaves our sight. */
  at: ts.Node;
  /** The last place before that which is the value itself. Absent if it started out inside something. */
  whole?: ts.Node;
  /** The call that takes it, if that is how it leaves. */
  call?: ts.CallExpression | ts.NewExpression;
  /** Set where nothing shows that it goes on: it is stored under a name that is also read from something untraced. */
  isDoubt?: boolean;
}

export interface Flow {
  /** The expressions and binding patterns that the value reaches, the start included. */
  uses: ts.Node[];
  /** With none, `uses` are all the uses that there are. */
  escapes: Escape[];
}

const { SyntaxKind } = ts;
const MAX_NESTING = 2;
const STORES = /^(push|add|set|unshift|run|enterWith)$/;
/** Methods of lists and maps that hand no element to anyone. */
const ONLY_LOOKS =
  /^(has|includes|indexOf|delete|clear|keys|join|push|add|set|unshift|run|enterWith|then|catch|finally|bind|entries)$/;
const KEEPS_NOTHING = /^\.(console\.\w+|JSON\.stringify|Boolean|String|Array\.isArray)$/;

/** Whether nothing comes of the value at this place but, at most, its truth, type or text. */
function isDeadEnd({ parent }: ts.Node): boolean {
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind !== SyntaxKind.InKeyword;
  if (ts.isTemplateSpan(parent)) return !ts.isTaggedTemplateExpression(parent.parent.parent);
  return !(
    ts.isThrowStatement(parent) ||
    ts.isYieldExpression(parent) ||
    ts.isForInStatement(parent) ||
    ts.isForOfStatement(parent) ||
    ts.isJsxExpression(parent) ||
    ts.isJsxSpreadAttribute(parent) ||
    ts.isDecorator(parent)
  );
}

/** One search. `depth` counts the lists, maps and records around the value at a place. */
class Search implements Flow {
  readonly uses: ts.Node[] = [];
  readonly escapes: Escape[] = [];
  private readonly seen = Array.from({ length: MAX_NESTING + 1 }, () => new Set<ts.Node>());
  private readonly queue: [node: ts.Node, depth: number, whole: ts.Node | undefined][] = [];
  private current?: [node: ts.Node, depth: number, whole: ts.Node | undefined];

  constructor(
    private readonly trace: Tracer,
    private readonly entersLiterals: boolean,
  ) {}

  run(start: ts.Node, startDepth: number): void {
    this.reach(start, startDepth);
    for (const place of this.queue) {
      this.current = place;
      if (this.trace.budget.isOverdrawn) {
        this.escape();
        return;
      }
      this.trace.budget.step(() => this.leave(place[0], place[1]));
    }
  }

  private escape(more: Partial<Escape> = {}): void {
    const [at, , whole] = this.current as NonNullable<typeof this.current>;
    this.escapes.push({ at, whole, ...more });
  }

  private reach(node: ts.Node, depth: number): void {
    const seen = this.seen[depth];
    if (!seen && depth > 0) this.escape({ isDoubt: true });
    if (!seen || seen.has(node)) return;
    seen.add(node);
    this.queue.push([node, depth, depth === 0 ? node : this.current?.[2]]);
    if (depth === 0) this.uses.push(node);
  }

  private identitiesOf(node: ts.Node): Set<unknown> {
    const own = ts.isExpression(node) ? this.trace.values(node) : this.trace.declaration(node);
    return new Set(own.filter(({ kind }) => kind !== 'primitive' && kind !== 'unknown').map(identityOf));
  }

  /** Follows the reads that really give what `from` holds. */
  private readAs(reads: Reads, from: ts.Node, depth: number): void {
    if (reads.isEmpty) return;
    const identities = this.identitiesOf(from);
    // Reads are matched by what they give, which takes knowing what was stored.
    if (identities.size === 0) this.escape({ isDoubt: true });
    for (const read of reads.giving(identities)) {
      if (isAccess(read)) this.reach(read, depth);
      else if (ts.isExportSpecifier(read)) this.exportAs(read.name.text, from, depth, sourceOf(read));
      else this.bind(read, from, depth);
    }
  }

  private storeAs(name: string | undefined, from: ts.Node, depth: number): void {
    const { trace } = this;
    const isPrivate =
      name?.startsWith('#') ||
      hasModifier(from.parent, SyntaxKind.PrivateKeyword) ||
      hasModifier(from, SyntaxKind.PrivateKeyword);
    const everywhere = name === undefined || isPrivate ? undefined : trace.reads(name);
    if (!everywhere && !isPrivate) this.escape();
    if (name === undefined) return;
    const reads = everywhere ?? new Reads(trace, name, sourceOf(from).named(name));
    this.readAs(reads, from, depth);
    if (reads.hasUnknown) this.escape({ isDoubt: true });
  }

  private exportAs(name: string, from: ts.Node, depth: number, source: Source): void {
    const { project } = this.trace;
    if (project.graph.computedLoadersOf(source.path).length > 0) this.escape({ isDoubt: true });
    const documents = project.importingDocuments(
      source,
      name === 'default' || name === WHOLE_MODULE ? undefined : [name],
    );
    const isAffordable = this.trace.affordsParsing(documents);
    if (!isAffordable) this.escape();
    const importers = (isAffordable ? documents : documents.filter(isParsed)).flatMap(
      ({ path }) => project.source(path) ?? [],
    );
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
        if (specifier && project.modules.resolve(specifier, importer.path) === source.path) this.reach(parent, depth);
      }
    }
  }

  /** The value is given a name, or is taken apart by a pattern. */
  private bind(declaration: ts.NamedDeclaration | undefined, from: ts.Node, depth: number): void {
    if (!declaration) return;
    const { name } = declaration;
    if (name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))) {
      if (depth === 0) this.reach(name, 0);
      for (const element of name.elements as readonly ts.Node[]) {
        if (!ts.isBindingElement(element)) continue;
        // A key that is written out is followed by its name, from where the value was stored under it.
        if (element.dotDotDotToken) this.bind(element, from, depth);
        else if (depth > 0 && (ts.isArrayBindingPattern(name) || bindingKey(element) === undefined))
          this.bind(element, from, depth - 1);
      }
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
    const declaration = ts.isIdentifier(target) ? declarationsOf(target)[0] : undefined;
    if (exported) this.exportAs(exported, from, depth, sourceOf(target));
    else if (declaration) this.bind(declaration, from, depth);
    else if (!isAccess(target)) this.escape();
    else if (accessedName(target) === undefined) this.assign(target.expression, target.expression, depth + 1);
    else this.storeAs(accessedName(target), from, depth);
  }

  /** Gives the value to the parameters of whatever `callee` may be, at one position or, for a spread, from there on. */
  private passTo(callees: Value[], from: ts.Node, depth: number, index = 0, isSpread = false): void {
    for (const fn of nodesOf(callees, isFunction)) {
      const parameters = parametersOf(fn);
      const rest = parameters.at(-1)?.dotDotDotToken ? parameters.at(-1) : undefined;
      const named = parameters.slice(index, isSpread ? undefined : index + 1).filter((it) => it !== rest);
      for (const parameter of named) this.bind(parameter, from, depth);
      if (rest && (isSpread || named.length === 0)) this.bind(rest, from, depth + 1);
      if (
        sourceOf(fn)
          .named('arguments')
          .some((it) => it.pos >= fn.pos && it.end <= fn.end && ts.isIdentifier(it) && isReference(it))
      )
        this.escape();
    }
  }

  private passToCallback(callback: ts.Node | undefined, from: ts.Node, depth: number): void {
    const callees = callback ? this.trace.values(callback) : [];
    this.passTo(callees, from, depth);
    if (callback && !callees.some(({ kind }) => kind === 'node') && callback.getText() !== 'Boolean') this.escape();
  }

  private leaveAsReceiver(node: ts.Node, access: Access, depth: number): void {
    const name = accessedName(access);
    const call = callOf(access);
    if (depth > 0 && (name === undefined || /^\d+$/.test(name))) this.reach(access, depth - 1);
    if (depth === 0 && name === undefined && !assignedTo(access)) this.escape();
    if (!call || name === undefined) return;
    if (name === 'bind' || name === 'catch' || name === 'finally') this.reach(call, depth);
    else if (name === 'then') this.passToCallback(call.arguments[0], node, depth);
    if (depth === 0) return;
    if (GIVES_ELEMENT.has(name)) this.reach(call, depth - 1);
    if (GIVES_SAME_ELEMENTS.has(name)) this.reach(call, depth);
    if (name === 'entries') this.reach(call, depth + 1);
    if (CALLS_WITH_ELEMENT.has(name)) this.passToCallback(call.arguments[0], node, depth - 1);
    const isFollowed =
      [GIVES_ELEMENT, GIVES_SAME_ELEMENTS, CALLS_WITH_ELEMENT].some((it) => it.has(name)) || ONLY_LOOKS.test(name);
    if (!isFollowed && !this.trace.shallow(access).some(({ kind }) => kind === 'node' || kind === 'declared'))
      this.escape();
  }

  private calleesOf(expression: ts.Node): Value[] {
    return this.trace
      .values(expression)
      .filter((callee) => callee !== UNDEFINED)
      .flatMap((callee) => (callee.kind === 'module' ? this.trace.member([callee], 'default') : callee))
      .flatMap((callee) =>
        callee.kind === 'node' && ts.isClassLike(callee.node) ? constructorsOf(this.trace, callee.node) : callee,
      );
  }

  /** `argument` is the value's node, or the spread of it. */
  private leaveAsArgument(argument: ts.Node, call: ts.CallExpression | ts.NewExpression, depth: number): void {
    let index = call.arguments?.indexOf(argument as ts.Expression) ?? -1;
    if (index < 0) return;
    const [receiver, method = ''] = ts.isCallExpression(call) ? [receiverOf(call), methodName(call)] : [];
    const node = ts.isSpreadElement(argument) ? argument.expression : argument;
    if (receiver && STORES.test(method) && this.trace.values(receiver).some(isList)) {
      this.assign(receiver, receiver, depth + 1);
      return;
    }
    if (receiver && /^(push|add|set|unshift)$/.test(method)) this.assign(receiver, receiver, depth + 1);
    if (receiver && (CALLS_WITH_ELEMENT.has(method) || method === 'then') && isFunction(unwrap(node)) && depth === 0)
      return;
    const isIndirect = receiver !== undefined && /^(call|apply|bind)$/.test(method);
    const callees = this.calleesOf(isIndirect ? receiver : call.expression);
    if (isIndirect && --index < 0) return;
    const isApplied = isIndirect && method === 'apply';
    const isAfterSpread = call.arguments?.slice(0, index + 1).some(ts.isSpreadElement);
    const first = Math.min(index, ...(call.arguments ?? []).flatMap((it, at) => (ts.isSpreadElement(it) ? at : [])));
    this.passTo(callees, node, isApplied ? depth - 1 : depth, first, isApplied || isAfterSpread);
    const isSeen = (callee: Value): boolean => {
      if (callee.kind !== 'external') return callee.kind !== 'unknown';
      if (GIVES_ARGUMENT.test(callee.path) || callee.path === '.Object.values') this.reach(call, depth);
      else if (callee.path === '.Object.entries' && depth > 0) this.reach(call, depth + 1);
      else if (callee.path === '.Map') this.reach(call, depth - 1);
      else return callee.module === 'global' && KEEPS_NOTHING.test(callee.path);
      if (callee.path === '.Object.assign' && index > 0) this.assign(call.arguments?.[0] as ts.Node, node, depth);
      return true;
    };
    const hasBody = callees.some(({ kind }) => kind === 'node' || kind === 'sdk' || kind === 'external');
    if (callees.filter((it) => !isSeen(it)).length > 0 || !hasBody) this.escape({ call });
  }

  private leaveAsResult(fn: ts.Node, depth: number): void {
    const { uses, escapes } = this.trace.flow(fn);
    const passedOn = new Set<ts.Node>();
    for (const use of uses) {
      const call = callOf(use);
      const outer = ts.isCallExpression(use.parent) && use.parent.arguments[0] === use ? use.parent : undefined;
      const name = outer && methodName(outer);
      if (call) this.reach(call, depth);
      else if (outer && (name === 'then' || name === 'hoisted' || name === 'map')) {
        this.reach(outer, name === 'map' ? depth + 1 : depth);
        passedOn.add(use);
      } else if (ts.isGetAccessor(fn) && use !== fn) this.reach(use, depth);
      else if (outer && CALLS_WITH_ELEMENT.has(name ?? '')) this.escape({ isDoubt: true });
    }
    for (const { at, call, isDoubt } of escapes) if (!passedOn.has(at)) this.escape({ at, call, isDoubt });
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
      if (isInvocation(parent.parent)) this.leaveAsArgument(parent, parent.parent, depth - 1);
      else this.reach(parent.parent, depth);
    } else if (property.parent && ts.isObjectLiteralExpression(property.parent)) {
      if (!this.entersLiterals) {
        this.escape();
        return;
      }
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
      else if (!isDeadEnd(node)) this.escape();
    }
  }
}

interface SearchOptions {
  /** 1 to follow the elements of `node` in place of `node` itself. */
  depth?: number;
  /** Whether to go on where the value becomes a property of an object literal. */
  entersLiterals?: boolean;
}

export function flowOf(trace: Tracer, node: ts.Node, { depth = 0, entersLiterals = true }: SearchOptions = {}): Flow {
  const search = new Search(trace, entersLiterals);
  trace.budget.step(() => search.run(node, depth));
  return { uses: search.uses, escapes: search.escapes };
}

export function usesOf(trace: Tracer, node: ts.Node, options?: SearchOptions): ts.Node[] {
  return flowOf(trace, node, options).uses;
}
