// The code that does nothing but make, keep, find and close the transports of one connection.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import {
  accessedName,
  assignedTo,
  callOf,
  contains,
  enclosingFunction,
  functionReturning,
  isAccess,
  isFunction,
  isInvocation,
  methodName,
  outermost,
  receiverOf,
  unwrap,
} from '../../../src/syntax/nodes.js';
import {
  ancestorsOf,
  calleeName,
  functionsAround,
  isTimer,
  nodesIn,
  rootOf,
  targetOf,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { isLog } from '../audit/logs.js';
import { namesSessionHeader } from '../audit/session-signs.js';
import { type Connection, requestScopeOf, routesOf } from '../find/connections.js';
import {
  declaredVariable,
  functionOf,
  isExported,
  outsideReferences,
  type Variable,
  valuesOf,
  variableGiven,
  variableOf,
  variableOfFunction,
} from '../find/variables.js';

const BOOKKEEPING = /^(get|has|keys|values|entries|set|add|push|delete|clear|map|forEach|catch|close)$/;
const HARMLESS = /^(Object\.(keys|values|entries|hasOwn)|Array\.from|Promise\.all(Settled)?|Date\.now|Date|String)$/;

function isEmptyContainer(value: ts.Node): boolean {
  const node = unwrap(value);
  if (ts.isNewExpression(node)) return /^(Map|Set)$/.test(calleeName(node)) && !node.arguments?.length;
  return /^(\{\s*\}|\[\s*\]|Object\.create\(null\))$/.test(node.getText());
}

/** The map, list or record that `node` puts something into, and what it puts there. */
function storeOf(node: ts.Node): { map: Variable; value: ts.Node } | undefined {
  const target = ts.isBinaryExpression(node) ? targetOf(node) : undefined;
  const [into, value] =
    target && ts.isElementAccessExpression(target)
      ? [target.expression, assignedTo(target)]
      : ts.isCallExpression(node) && /^(set|add|push)$/.test(methodName(node) ?? '')
        ? [receiverOf(node), node.arguments.at(-1)]
        : [];
  const map = into && variableOf(into);
  const values = map ? valuesOf(map) : [];
  return map && value && values.length > 0 && values.every(isEmptyContainer) ? { map, value } : undefined;
}

export class Bookkeeping {
  /** The transport, the maps that keep it, and the variables that are read from those. */
  readonly variables = new Set<Variable>();
  readonly maps = new Set<Variable>();
  readonly transport?: Variable;
  /** A function that makes the transport and returns it. */
  opener?: Variable;
  /** The arguments for the parameters among the variables. */
  private readonly handedOver: ts.Node[] = [];

  constructor(
    private readonly subproject: Subproject,
    private readonly connection: Connection,
  ) {
    this.transport = variableGiven(connection.creation);
    if (this.transport) this.variables.add(this.transport);
    for (const store of nodesIn(connection.creation).flatMap((it) => storeOf(it) ?? [])) this.addMap(store.map);
    // Each new variable can show more of the code to be bookkeeping.
    for (let size = 0; size < this.variables.size; ) {
      size = this.variables.size;
      for (const reference of this.references) this.follow(reference);
    }
  }

  get references(): ts.Node[] {
    return [...this.variables].flatMap(({ references }) => references);
  }

  /** The calls that hand a request to a transport. */
  get servingCalls(): ts.CallExpression[] {
    return [...new Set(this.references.flatMap(ancestorsOf))]
      .filter(ts.isCallExpression)
      .filter((call) => methodName(call) === 'handleRequest' && this.owns(call));
  }

  /** The expressions that make a new transport. */
  get openings(): ts.Node[] {
    return this.opener ? this.opener.references : [this.connection.creation];
  }

  /** Whether a chain of members and calls starts from the bookkeeping. */
  owns(node: ts.Node): boolean {
    const variable = variableOf(rootOf(node));
    return variable !== undefined && this.variables.has(variable);
  }

  isMentionedIn(node: ts.Node): boolean {
    return this.references.some((reference) => contains(node, reference));
  }

  /** The places that put something else into a map or a parameter of the bookkeeping. */
  strangers(): ts.Node[] {
    const stores = [...this.maps]
      .flatMap(({ references }) => references.flatMap(ancestorsOf))
      .filter((it) => {
        const value = storeOf(it)?.value;
        return value && !this.isMentionedIn(value) && this.subproject.trace.sdk(value, /Transport$/);
      });
    return [...stores, ...this.handedOver.filter((it) => !this.owns(it))];
  }

  /** Whether running `root` changes nothing but the bookkeeping, and the log. */
  isInert(root: ts.Node): boolean {
    const isLocal = (node: ts.Node): boolean => {
      const variable = variableOf(rootOf(node));
      return variable !== undefined && contains(root, variable.declaration);
    };
    const check = (node: ts.Node): boolean => {
      if (isLog(this.subproject.trace, node) || ts.isTypeNode(node)) return true;
      if (ts.isPropertyAssignment(node) && node.name.getText() === 'sessionIdGenerator') return true;
      const fn = enclosingFunction(node);
      if (ts.isThrowStatement(node)) return false;
      if (ts.isReturnStatement(node) && !(fn && contains(root, fn)) && !this.isOpener(fn)) return false;
      const target = targetOf(node);
      if (target && !(isLocal(target) && ts.isIdentifier(target)) && !this.mayWrite(target)) return false;
      if (isInvocation(node) && node !== this.connection.creation && !this.mayCall(node, isLocal)) return false;
      return !ts.forEachChild(node, (child) => !check(child));
    };
    return check(root);
  }

  private isOpener(fn: ts.Node | undefined): boolean {
    return !!fn && isFunction(fn) && !!this.opener && variableOfFunction(fn) === this.opener;
  }

  private mayWrite(target: ts.Node): boolean {
    const isOfTransport =
      isAccess(target) && !variableOf(target) && this.subproject.trace.sdk(target.expression, /Transport$/);
    return this.owns(target) && (!isOfTransport || /^on(close|error)$/.test(accessedName(target) ?? ''));
  }

  private mayCall(call: ts.CallExpression | ts.NewExpression, isLocal: (node: ts.Node) => boolean): boolean {
    const { trace } = this.subproject;
    const [name, [first, second] = []] = [calleeName(call), call.arguments];
    const callee = variableOf(call.expression);
    if (call === this.connection.call || HARMLESS.test(call.expression.getText())) return true;
    if (/^(set|clear)(Interval|Timeout)$/.test(name)) return !!first && (isFunction(first) || this.owns(first));
    if (name === 'unref') return true;
    if (callee) return this.variables.has(callee);
    if (name === 'close' && trace.sdk(call.expression, /^((Mcp)?Server|\w+Transport)\.close$/)) return true;
    if (/^(setHeader|header|set)$/.test(name) && first && namesSessionHeader(trace, first)) return true;
    if (/^on(ce)?$/.test(name) && first && second && /^.(close|finish).$/.test(first.getText())) {
      const isQuiet = isFunction(second)
        ? !nodesIn(second).some((it) => isLog(trace, it) && !this.isMentionedIn(it))
        : this.owns(second);
      return isQuiet && requestScopeOf(this.subproject, call) !== undefined;
    }
    const root = rootOf(call);
    const isOurs =
      this.owns(call) ||
      isLocal(call) ||
      ts.isArrayLiteralExpression(root) ||
      /^(Object|Array|Promise)$/.test(root.getText());
    // What is closed has to be the SDK's: a record may also hold a browser or a database.
    const isUntraced =
      name === 'close' && trace.values(call.expression).every(({ kind }) => kind === 'unknown' || kind === 'primitive');
    return isOurs && BOOKKEEPING.test(name) && (name !== 'close' || isUntraced);
  }

  private addMap(map: Variable): void {
    this.maps.add(map);
    this.variables.add(map);
  }

  private follow(reference: ts.Node): void {
    for (const node of [reference, ...ancestorsOf(reference)]) {
      const store = storeOf(node);
      if (store && contains(store.value, reference)) this.addMap(store.map);
      if (ts.isStatement(node) || ts.isClassElement(node) || !this.isInert(node)) break;
      const fn = functionReturning(node);
      if (fn && contains(fn, this.connection.creation) && !ts.isCallExpression(withoutAwait(node))) {
        this.opener = variableOfFunction(fn);
        if (this.opener) this.variables.add(this.opener);
      }
      for (const variable of this.receiversOf(node)) this.variables.add(variable);
    }
    this.followIntoHelper(reference);
    const timer = ancestorsOf(reference).find(isTimer);
    for (const variable of timer && this.isInert(timer) ? this.receiversOf(timer) : []) this.variables.add(variable);
    // A function that requests use for nothing else, as in `const done = () => transport.close()`.
    const fn = functionsAround(reference).find((it) => variableOfFunction(it));
    const named = fn && !ts.isConstructorDeclaration(fn) && variableOfFunction(fn);
    if (
      !named ||
      isExported(named) ||
      this.subproject.fact(routesOf).has(fn) ||
      !requestScopeOf(this.subproject, reference)
    )
      return;
    if (named.references.length > 0 && this.isInert(fn) && outsideReferences(this.subproject.trace, named).length === 0)
      this.variables.add(named);
  }

  private followIntoHelper(argument: ts.Node): void {
    const call = outermost(argument).parent;
    const helper = ts.isCallExpression(call) ? variableOf(call.expression) : undefined;
    const index = ts.isCallExpression(call) ? call.arguments.indexOf(outermost(argument) as ts.Expression) : -1;
    const parameter = helper && functionOf(helper)?.parameters[index];
    const variable = parameter && declaredVariable(parameter);
    if (!variable || isLog(this.subproject.trace, call)) return;
    this.variables.add(variable);
    this.handedOver.push(...helper.references.map((it) => callOf(it)?.arguments[index] ?? it));
  }

  private receiversOf(value: ts.Node): Variable[] {
    const { parent } = value;
    if (!ts.isVariableDeclaration(parent) || ts.isIdentifier(parent.name)) return [variableGiven(value) ?? []].flat();
    return nodesIn(parent.name)
      .filter(ts.isBindingElement)
      .flatMap((it) => declaredVariable(it) ?? []);
  }
}
