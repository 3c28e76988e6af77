// The values by which a route keeps its sessions, and the code that does nothing but work with them.
import { ts } from 'ts-morph';
import {
  accessedName,
  contains,
  EQUALS,
  FALLBACKS,
  isAccess,
  isFunction,
  isInvocation,
  isNegation,
  isOperation,
  isRepeatable,
  keyOf,
  NOT_EQUALS,
  outermost,
  parametersOf,
  receiverOf,
  returnedBy,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { isReference } from '../../../src/syntax/scope.js';
import {
  calleeName,
  isThis,
  isTimer,
  isWithin,
  nodesIn,
  rootOf,
  statementsOf,
  targetOf,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { onlyComputes } from '../audit/flows.js';
import { isLog } from '../audit/logs.js';
import { varies } from '../audit/packages.js';
import { testsHttpMethod } from '../audit/request-checks.js';
import { initializeTest, readsSessionHeader } from '../audit/session-signs.js';
import { isServer } from '../find/connections.js';
import { isFromFramework } from '../find/request-code.js';
import type { Served } from '../find/supply-chain.js';
import { namesDeclaredBy, variableOf } from '../find/variables.js';

const { AmpersandAmpersandToken: AND } = ts.SyntaxKind;
const CONTAINER_METHOD = /^(get|has|set|add|push|delete|keys|values|entries|clear)$/;

/** The part of `a.b[c].d` that names one place: `a.b`. */
function placeOf(expression: ts.Node): ts.Node {
  const node = withoutAwait(expression);
  if (isRepeatable(node)) return node;
  if (ts.isCallExpression(node)) return placeOf(receiverOf(node) ?? node.expression);
  return isAccess(node) ? placeOf(node.expression) : node;
}

export class SessionData {
  /** Variables, by their declaration, and members of variables that outlive a request, by their text. */
  private readonly places = new Set<ts.Node | string>();
  private readonly signs = new Set<ts.Node>();
  /** The functions that take part in a request. Those that are handed the transport join them. */
  readonly functions: ts.FunctionLikeDeclaration[];

  constructor(
    private readonly trace: Tracer,
    private readonly served: Served,
    functions: ts.FunctionLikeDeclaration[],
  ) {
    this.functions = [...functions];
    for (let size = -1; size !== this.places.size + this.signs.size + this.functions.length; ) {
      size = this.places.size + this.signs.size + this.functions.length;
      for (const fn of this.functions) for (const node of nodesIn(fn)) this.learnFrom(node);
    }
  }

  isLocal(node: ts.Node): boolean {
    const variable = variableOf(rootOf(node));
    return !!variable && isWithin(variable.declaration, this.functions);
  }

  private add(expression: ts.Node): void {
    const place = placeOf(expression);
    const root = rootOf(place);
    const variable = variableOf(root);
    if (!variable || isServer(this.trace, root) || isServer(this.trace, place)) return;
    if (ts.isParameter(variable.declaration) && isFromFramework(this.trace, root)) return;
    this.places.add(this.isLocal(place) || place === root ? variable.declaration : place.getText());
  }

  private learnFrom(node: ts.Node): void {
    const { trace, served } = this;
    if (node === served.creation || readsSessionHeader(trace, node) || initializeTest(trace, node) !== undefined)
      this.signs.add(node);
    if (ts.isBindingElement(node) && this.signs.has(node)) this.places.add(node);
    const isCallback = (it: ts.Node): boolean =>
      contains(served.creation, it) ||
      ts.findAncestor(it, (outer) => !!targetOf(outer) && this.isOfTransport(targetOf(outer) as ts.Node)) !== undefined;
    if (ts.isParameter(node) && contains(served.creation, node)) this.places.add(node);
    if (
      isReference(node) &&
      this.isLocal(node) &&
      keyOf(ts.findAncestor(node, ts.isPropertyAssignment)?.name) === 'sessionIdGenerator'
    )
      this.add(node);
    if (ts.isVariableStatement(node))
      for (const variable of namesDeclaredBy(node)) {
        const { initializer } = ts.findAncestor(
          variable.declaration,
          ts.isVariableDeclaration,
        ) as ts.VariableDeclaration;
        const name = (variable.declaration as ts.NamedDeclaration).name as ts.Node;
        const isBuilt = initializer && served.chain.expressions.has(withoutAwait(initializer));
        if (initializer && !isBuilt && this.isIn(initializer, isFunction) && !isServer(trace, name))
          this.places.add(variable.declaration);
      }
    const target = targetOf(node);
    if (target && (this.isIn(node, isFunction) || (isCallback(node) && !this.isLocal(target)))) {
      this.add(target);
      // A record that is put into a map of sessions.
      if (
        ts.isBinaryExpression(node) &&
        ts.isElementAccessExpression(target) &&
        ts.isIdentifier(node.right) &&
        this.isEmptyRecord(node.right)
      )
        this.add(node.right);
    }
    if (!ts.isCallExpression(node) || isLog(trace, node)) return;
    const receiver = receiverOf(node);
    const callees = nodesOf(trace.values(node.expression), isFunction);
    const getsTransport = node.arguments.some((it) => trace.sdk(it, /ServerTransport$/) && this.isIn(it));
    const isStore = CONTAINER_METHOD.test(calleeName(node))
      ? node.arguments.some((it) => this.isIn(it))
      : getsTransport;
    if (receiver && isStore && node !== served.call && !isThis(receiver)) this.add(receiver);
    for (const fn of callees) {
      const isTakingPart = this.functions.includes(fn);
      const givesHeader =
        returnedBy(fn).length > 0 &&
        fn.getText().length < 600 &&
        nodesIn(fn).some((it) => readsSessionHeader(trace, it));
      if (
        !isTakingPart &&
        (givesHeader || (node.arguments.some((it) => this.isIn(it)) && /\bhandleRequest\b/.test(fn.getText())))
      )
        this.functions.push(fn);
      if (!isTakingPart && !isWithin(fn, this.functions)) continue;
      for (const [index, parameter] of parametersOf(fn).entries())
        if (node.arguments[index] && this.isIn(node.arguments[index])) this.places.add(parameter);
      if (returnedBy(fn).some((it) => !/\bhandleRequest\b/.test(it.getText()) && this.isIn(it, isFunction)))
        this.signs.add(node);
    }
  }

  private isEmptyRecord(name: ts.Identifier): boolean {
    const { initializer } = (variableOf(name)?.declaration ?? {}) as ts.VariableDeclaration;
    return !!initializer && ts.isObjectLiteralExpression(unwrap(initializer));
  }

  private isOfTransport(member: ts.Node): boolean {
    return isAccess(member) && this.trace.sdk(member.expression, /ServerTransport$/) !== undefined;
  }

  has(node: ts.Node): boolean {
    if (this.signs.has(node)) return true;
    if (!isReference(node) && !isAccess(node)) return false;
    const declaration = variableOf(node)?.declaration;
    return (!!declaration && this.places.has(declaration)) || (isAccess(node) && this.places.has(node.getText()));
  }

  /** Whether `root` has session data in it. Logs, and what `isSkipped` says, do not count. */
  isIn(root: ts.Node, isSkipped = (_: ts.Node): boolean => false): boolean {
    if (this.has(root)) return true;
    if (ts.isTypeNode(root) || isSkipped(root) || isLog(this.trace, root)) return false;
    return ts.forEachChild(root, (child) => this.isIn(child, isSkipped)) ?? false;
  }

  /** Whether `root` reads something of the request that is no session data, as a token is. */
  private readsRequest(root: ts.Node): boolean {
    if (
      this.signs.has(root) ||
      testsHttpMethod(root) ||
      ts.isTypeNode(root) ||
      isFunction(root) ||
      isLog(this.trace, root)
    )
      return false;
    if (isReference(root))
      return this.isLocal(root) && !this.has(root) && !isServer(this.trace, root) && !this.isClock(root);
    // A record may note who opened the session, and a test may compare the caller with that note.
    if (ts.isObjectLiteralExpression(root)) return false;
    const isNote = (it: ts.Node): boolean =>
      !ts.isIdentifier(unwrap(it)) && !this.signs.has(unwrap(it)) && this.has(rootOf(it));
    if (isOperation(root, ...EQUALS, ...NOT_EQUALS) && [root.left, root.right].some(isNote)) return false;
    return ts.forEachChild(root, (child) => this.readsRequest(child)) ?? false;
  }

  private isClock(name: ts.Identifier): boolean {
    const { initializer } = (variableOf(name)?.declaration ?? {}) as ts.VariableDeclaration;
    return !!initializer && isInvocation(initializer) && this.trace.values(initializer.expression).some(varies);
  }

  /** Whether a condition asks about sessions, the method of HTTP and the shape of the body, and nothing else. */
  decides(condition: ts.Node): boolean {
    const node = withoutAwait(condition);
    if (isNegation(node)) return this.decides(node.operand);
    if (isOperation(node, AND, ...FALLBACKS)) return this.decides(node.left) && this.decides(node.right);
    if (testsHttpMethod(node) || /^(Array\.isArray\()?(\w+\.)?body\)?$/.test(node.getText())) return true;
    return this.isIn(node) && this.isKeptBy(node);
  }

  /** Whether running `root` does nothing but keep the sessions. It checks nothing that a request could fail. */
  isKeptBy(root: ts.Node): boolean {
    const isFine = (node: ts.Node): boolean => {
      if (isFunction(node) || ts.isTypeNode(node) || this.signs.has(node) || isLog(this.trace, node)) return true;
      if (ts.isThrowStatement(node) || ts.isReturnStatement(node)) return false;
      const target = targetOf(node);
      if (target && !this.mayWrite(node, target)) return false;
      if (isInvocation(node) && !this.mayCall(node)) return false;
      if (ts.isVariableDeclaration(node) && node.initializer && this.readsRequest(node.initializer)) return false;
      if (ts.isIfStatement(node) && this.readsRequest(node.expression)) return false;
      return !ts.forEachChild(node, (child) => !isFine(child));
    };
    return isFine(root) && !(ts.isExpression(root) && this.readsRequest(root));
  }

  /** Whether a callback keeps the sessions and releases nothing else, such as a place in a queue. */
  private onlyKeeps(callback: ts.Node | undefined): boolean {
    const functions = callback ? nodesOf(this.trace.values(callback), isFunction) : [];
    return functions.length > 0 && functions.every(({ body }) => statementsOf(body).every((it) => this.isKeptBy(it)));
  }

  private mayWrite(write: ts.Node, target: ts.Node): boolean {
    if (this.isOfTransport(target)) return /^on(close|error)$/.test(accessedName(target) ?? '');
    if (ts.isIdentifier(target) && ts.isBinaryExpression(write) && this.readsRequest(write.right)) return false;
    return this.isIn(target) || isServer(this.trace, target) || this.trace.sdk(target, 'Server.onclose') !== undefined;
  }

  private mayCall(call: ts.CallExpression | ts.NewExpression): boolean {
    const { trace } = this;
    const [name, given] = [calleeName(call), [...(call.arguments ?? [])]];
    const receiver = ts.isCallExpression(call) ? receiverOf(call) : undefined;
    if (call === this.served.call || isTimer(call) || onlyComputes(trace, call) || /^(close|catch|unref)$/.test(name))
      return true;
    if (receiver && isFromFramework(trace, receiver) && !this.isIn(receiver))
      return /^(setHeader|set|header)$/.test(name) || (/^on(ce)?$/.test(name) && this.onlyKeeps(given[1]));
    const callees = nodesOf(trace.values(call.expression), isFunction);
    const mayTurnAway = callees.some((fn) => nodesIn(fn).some(ts.isThrowStatement));
    // What is given the transport could wrap it, and 2026-07-28 would go around that.
    const wraps = callees.some((fn) => /\.(onmessage|send)\s*=[^=]/.test(fn.getText()));
    if (mayTurnAway || wraps) return false;
    if (receiver && this.isIn(receiver)) return !given.some((it) => isFromFramework(trace, it) && !this.isIn(it));
    const getsTransport = given.some((it) => trace.sdk(it, /ServerTransport$/));
    const getsServer = given.some((it) => isServer(trace, it));
    if (getsTransport ? callees.length === 0 : getsServer) return false;
    const isDataOrClock = given.some((it) => this.isIn(it)) || trace.values(call.expression).some(varies);
    return isDataOrClock && !given.some((it) => this.readsRequest(outermost(it)));
  }
}
