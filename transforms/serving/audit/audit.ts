// Whether the code that builds a server can run again for each request: it must do nothing else, and keep nothing.
import { ts } from 'ts-morph';
import {
  accessedName,
  callOf,
  contains,
  enclosingFunction,
  FALLBACKS,
  type FunctionNode,
  isAccess,
  isFunction,
  isInvocation,
  isOperation,
  loadedSpecifier,
  outermost,
  receiverOf,
  returnedBy,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { isReference } from '../../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../../src/syntax/source.js';
import {
  calleeName,
  isMutated,
  isThis,
  isWithin,
  isWritten,
  MUTATOR,
  nodesIn,
  rootOf,
  targetOf,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { baseClasses, isZod, nodesOf, type Tracer, type Value } from '../../../src/trace/index.js';
import { isInTest, isServer } from '../find/connections.js';
import { argumentsFor, sourcesOf } from '../find/supply-chain.js';
import { declaredVariable, valuesOf, variableGiven, variableOf } from '../find/variables.js';
import { runsOnce } from './once.js';
import { isPure, READING_METHODS, varies, writesLog } from './packages.js';

const CALLS_BACK = /^(forEach|map|flatMap|filter|find|findLast|findIndex|some|every|reduce|sort|toSorted|from|then)$/;

export interface Problem {
  at: ts.Node;
  kind: 'effect' | 'log' | 'state';
}

export class Audit {
  readonly problems: Problem[] = [];
  /** The files that the build runs code of. */
  readonly sources = new Set<Source>();
  /** The servers that it makes. */
  readonly servers: ts.NewExpression[] = [];
  mayThrow = false;
  /** Whether it makes something on first use, which is not followed. */
  fillsCache = false;
  /** How many log calls it passes. */
  logs = 0;
  /** False where code may run again after a part of it, so that what looks like a cache may be a lock. */
  trustsCaches = true;
  private openCatches = 0;
  readonly roots: ts.Node[] = [];
  private readonly entered = new Set<ts.Node>();
  private readonly classes = new Set<ts.ClassLikeDeclaration>();
  private readonly made: ts.Node[] = [];
  private readonly variables: ts.NamedDeclaration[] = [];

  constructor(
    readonly trace: Tracer,
    /** Whether a node is sure not to run, because the rewrite drops it. */
    private readonly isSkipped: (node: ts.Node) => boolean = () => false,
  ) {}

  /** Follows what evaluating `root` does. */
  run(root: ts.Node): this {
    this.roots.push(root);
    this.sources.add(sourceOf(root));
    this.visit(root);
    return this;
  }

  /** Follows what calling `fn` does. */
  call(fn: FunctionNode): this {
    this.enter(fn);
    return this;
  }

  /** Takes in a variable that is made for each server, without asking how it gets its value. */
  own(declaration: ts.VariableDeclaration): void {
    this.variables.push(declaration);
    const value = declaration.initializer && unwrap(declaration.initializer);
    if (value && isMade(value)) this.run(declaration);
    else this.roots.push(declaration);
  }

  /** Whether `node` runs while the server is built, and not later in a handler. */
  isEager(node: ts.Node): boolean {
    const fn = enclosingFunction(node);
    if (this.roots.some((root) => contains(root, node) && enclosingFunction(root) === fn)) return true;
    return fn ? this.entered.has(fn) : isWithin(node, this.classes);
  }

  /** Whether `node` can run in a callback that the build leaves behind. */
  isInHandler(node: ts.Node, seen = new Set<ts.Node>()): boolean {
    const fn = enclosingFunction(node);
    if (!fn || seen.has(fn) || this.roots.some((root) => contains(root, node) && enclosingFunction(root) === fn))
      return false;
    seen.add(fn);
    const uses = this.trace.uses(fn);
    const isHandedOver = !this.entered.has(fn) && uses.some((use) => this.isEager(use));
    return isHandedOver || this.isInHandler(fn, seen) || uses.some((use) => callOf(use) && this.isInHandler(use, seen));
  }

  /** The places where a handler changes something that the build made, so that it would be lost after each request. */
  state(): Problem[] {
    const isLater = (node: ts.Node): boolean => !this.isEager(node) && !this.isSkipped(node);
    const outlasts = (use: ts.Node, from: ts.Node): boolean =>
      isLater(use) && enclosingFunction(use) !== enclosingFunction(from);
    const ofVariables = this.variables.flatMap((variable) =>
      (declaredVariable(variable)?.references ?? []).filter((it) => outlasts(it, variable) && isWritten(it)),
    );
    const ofValues = this.made.flatMap((node) => {
      const uses = [...this.trace.uses(node), ...(variableGiven(node)?.references ?? [])];
      return uses.filter((use) => outlasts(use, node) && isMutated(use));
    });
    const ofInstances = [...this.classes]
      .flatMap(nodesIn)
      .filter((node) => isThis(node) && isLater(node) && isMutated(node))
      .map((node) => node.parent);
    return [...new Set([...ofVariables, ...ofValues, ...ofInstances])].map((at) => ({ at, kind: 'state' }));
  }

  private enter(fn: FunctionNode): void {
    if (this.entered.has(fn)) return;
    this.entered.add(fn);
    this.sources.add(sourceOf(fn));
    ts.forEachChild(fn, (child) => this.visit(child));
  }

  private construct(node: ts.ClassLikeDeclaration): void {
    if (this.classes.has(node)) return;
    this.classes.add(node);
    this.sources.add(sourceOf(node));
    for (const member of node.members) {
      if (ts.isConstructorDeclaration(member) && isFunction(member)) this.enter(member);
      else if (ts.isPropertyDeclaration(member) && member.initializer) this.visit(member.initializer);
    }
    for (const base of baseClasses(this.trace, node)) {
      if (base.kind === 'node' && ts.isClassLike(base.node)) this.construct(base.node);
      else if (base.kind !== 'sdk' && !isPure(base)) this.problems.push({ at: node, kind: 'effect' });
    }
  }

  private visit(node: ts.Node): void {
    if (ts.isFunctionLike(node) || ts.isClassLike(node) || ts.isTypeNode(node)) return;
    if (this.isSkipped(node) && !this.roots.some((root) => contains(root, node) && this.isSkipped(root))) return;
    if (this.trustsCaches && runsOnce(this.trace, node, (place) => !this.isOwn(place))) {
      this.fillsCache = true;
      return;
    }
    if (ts.isThrowStatement(node)) this.mayThrow = true;
    if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node)) this.variables.push(node);
    if (this.mayKeepState(node)) this.made.push(node);
    const target = targetOf(node);
    if (target && !this.isOwn(target)) this.problems.push({ at: node, kind: 'effect' });
    if (ts.isCallExpression(node) && isPlainLog(this.trace, node)) {
      this.logs++;
      // The log of a failure is due each time that it fails.
      if (this.openCatches === 0) this.problems.push({ at: node, kind: 'log' });
    } else if (this.openCatches > 0 && ts.isCallExpression(node) && node.expression.getText() === 'process.exit')
      this.mayThrow = true;
    else if (isInvocation(node)) this.invoke(node);
    this.openCatches += Number(ts.isCatchClause(node));
    ts.forEachChild(node, (child) => this.visit(child));
    this.openCatches -= Number(ts.isCatchClause(node));
  }

  private mayKeepState(node: ts.Node): boolean {
    if (ts.isNewExpression(node)) return !this.trace.sdk(node, /^\w+$/) && !isServer(this.trace, node);
    if (ts.isCallExpression(node))
      return (
        variableGiven(node) !== undefined &&
        !this.trace.sdk(node, /./) &&
        !isServer(this.trace, node) &&
        !this.givesShared(node)
      );
    if (!ts.isObjectLiteralExpression(node) && !ts.isArrayLiteralExpression(node)) return false;
    let outer = outermost(node);
    while (ts.isPropertyAssignment(outer.parent) || ts.isArrayLiteralExpression(outer.parent))
      outer = outermost(ts.isPropertyAssignment(outer.parent) ? outer.parent.parent : outer.parent);
    // What is handed straight to the SDK or to zod is theirs.
    const callees = isInvocation(outer.parent) ? this.trace.values(outer.parent.expression) : [];
    return !callees.some((it) => it.kind === 'sdk' || isZod(it));
  }

  /** Whether a call may hand out something that lives outside the build. */
  private givesShared(call: ts.CallExpression, depth = 0): boolean {
    const receiver = receiverOf(call);
    const returned = nodesOf(this.trace.values(call.expression), isFunction).flatMap(returnedBy);
    if (returned.length === 0)
      return !!receiver && /^(get|find|findLast|at)$/.test(calleeName(call)) && !this.isOwn(receiver, depth + 1);
    const isKept = (value: ts.Node, steps = 0): boolean => {
      const inner = withoutAwait(value);
      if (depth + steps > 4) return false;
      if (ts.isBinaryExpression(inner)) return isKept(inner.left, steps + 1);
      if (ts.isCallExpression(inner)) return this.givesShared(inner, depth + 1);
      const variable = variableOf(rootOf(inner));
      if (!variable) return false;
      if (!contains(enclosingFunction(value) ?? value, variable.declaration))
        return !variable.owner || !this.classes.has(variable.owner);
      return valuesOf(variable).some((it) => isKept(it, steps + 1));
    };
    return returned.some((it) => isKept(it));
  }

  private isOwnValue(value: ts.Node, depth: number): boolean {
    const node = withoutAwait(value);
    if (isOperation(node, ...FALLBACKS)) return [node.left, node.right].every((it) => this.isOwnValue(it, depth));
    return ts.isCallExpression(node) ? !this.givesShared(node, depth) : this.isOwn(node, depth + 1);
  }

  /** Whether a place that is written to belongs to the build. */
  private isOwn(target: ts.Node, depth = 0): boolean {
    const root = rootOf(target);
    if (root !== target && isServer(this.trace, root)) return true;
    if (isAccess(root)) return this.classes.has(ts.findAncestor(root, ts.isClassLike) as ts.ClassLikeDeclaration);
    const variable = isReference(root) ? variableOf(root) : undefined;
    if (!variable) return !ts.isIdentifier(root);
    const { declaration } = variable;
    if (!this.isEager(declaration) || this.isSkipped(declaration)) return false;
    if (root === target && depth === 0) return true;
    // A parameter or an alias may hold something from outside.
    if (!ts.isParameter(declaration)) {
      const loop = ts.findAncestor(declaration, ts.isVariableDeclarationList)?.parent;
      const values =
        loop && ts.isForOfStatement(loop) ? [collectionIn(loop.expression)] : sourcesOf(this.trace, variable);
      return depth > 4 || values.every((value) => this.isOwnValue(value, depth));
    }
    if (isAccumulator(declaration)) return true;
    const given = [
      ...argumentsFor(this.trace, declaration),
      ...(declaration.initializer ? [declaration.initializer] : []),
    ].filter((it) => this.isEager(it) && variableOf(it) !== variable);
    if (
      given.length > 0 &&
      given.every((it) => isMade(unwrap(it)) || (ts.isIdentifier(it) && depth < 4 && this.isOwn(it, depth + 1)))
    )
      return true;
    const origins = this.trace.values(root);
    return (
      origins.some((it) => it.kind === 'node' && this.isEager(it.node)) ||
      this.made.some((it) => this.trace.uses(it).includes(root))
    );
  }

  private invoke(call: ts.CallExpression | ts.NewExpression): void {
    if (call.expression.kind === ts.SyntaxKind.SuperKeyword || loadedSpecifier(call)) return;
    const name = calleeName(call);
    const receiver = ts.isCallExpression(call) ? receiverOf(call) : undefined;
    const isIndirect = receiver !== undefined && /^(call|apply)$/.test(name);
    // The tracer takes any member of a collection for one of its elements.
    const isOnCollection =
      !!receiver && MUTATOR.test(name) && this.trace.values(receiver).some(({ kind }) => kind === 'collection');
    const callees = (isOnCollection ? [] : this.trace.values(isIndirect ? receiver : call.expression))
      .flatMap((it) => (it.kind === 'module' ? this.trace.expand(this.trace.member([it], 'default')) : it))
      .filter((it) => it.kind !== 'primitive' && it.kind !== 'declared' && !isOverload(it))
      .filter((it) => it.kind !== 'node' || !isInTest(it.node));
    const functions = nodesOf(callees, isFunction);
    const classes = nodesOf(callees, ts.isClassLike);
    for (const fn of functions) this.enter(fn);
    for (const node of classes) this.construct(node);
    if (ts.isNewExpression(call) && isServer(this.trace, call)) this.servers.push(call);
    if (callees.length > 0 && functions.length + classes.length === callees.length) return;
    if (callees.some((it) => it.kind === 'sdk' || isZod(it)) && name !== 'connect') return;

    const isMethod = accessedName(unwrap(call.expression)) !== undefined;
    if (isMethod && CALLS_BACK.test(name))
      for (const argument of call.arguments ?? [])
        for (const fn of nodesOf(this.trace.values(argument), isFunction)) this.enter(fn);
    const changed =
      call.expression.getText() === 'Object.assign' ? call.arguments?.[0] : MUTATOR.test(name) && receiver;
    // In another package, `get` and `find` may be a route, a request or a query.
    const isForeign =
      /^(get|find|bind)$/.test(name) && callees.some((it) => it.kind === 'external' && it.module !== 'global');
    const isHarmless = changed
      ? this.isOwnValue(changed, 0)
      : (callees.length > 0 && callees.every((it) => isPure(it) || varies(it))) ||
        (isMethod && READING_METHODS.has(name) && !isForeign);
    if (!isHarmless) this.problems.push({ at: call, kind: 'effect' });
  }
}

function isOverload(value: Value): boolean {
  return value.kind === 'node' && ts.isFunctionLike(value.node) && !isFunction(value.node);
}

/** Whether a call is itself a write to a log: of the process, or of the client. */
export function isPlainLog(trace: Tracer, call: ts.CallExpression): boolean {
  const callees = trace.values(call.expression).filter(({ kind }) => kind !== 'primitive' && kind !== 'declared');
  const isToClient = (it: Value): boolean => it.kind === 'sdk' && /\.(sendLoggingMessage|mcpReq\.log)$/.test(it.path);
  return callees.length > 0 && callees.every((it) => writesLog(it) || isToClient(it));
}

/** Whether a parameter gathers the result of a `reduce` that starts from a new value. */
function isAccumulator(parameter: ts.ParameterDeclaration): boolean {
  const fn = parameter.parent;
  const start = ts.isCallExpression(fn.parent) && calleeName(fn.parent) === 'reduce' && fn.parent.arguments[1];
  return fn.parameters[0] === parameter && !!start && isMade(unwrap(start));
}

/** The collection behind `list`, `map.values()` or `Object.values(record)`. */
function collectionIn(iterated: ts.Node): ts.Node {
  const node = unwrap(iterated);
  if (!ts.isCallExpression(node) || !/^(values|entries|filter|slice)$/.test(calleeName(node))) return node;
  const receiver = receiverOf(node) ?? node;
  return receiver.getText() === 'Object' ? (node.arguments[0] ?? node) : receiver;
}

function isMade(node: ts.Node): boolean {
  return ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isNewExpression(node);
}
