// What becomes of one piece of a request, such as its session id.
import { ts } from 'ts-morph';
import {
  assignedTo,
  functionReturning,
  isFunction,
  isInvocation,
  parametersOf,
  receiverOf,
} from '../../../src/syntax/nodes.js';
import { calleeName, nodesIn, targetOf } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { isInTest } from '../find/connections.js';
import { callsOf, declaredVariable, isExported, readsOf, type Variable, variableOf } from '../find/variables.js';
import { isLog, isOnlyLogged, onlyLogs } from './logs.js';
import { isPure, READING_METHODS } from './packages.js';

/** Whether a call only works out a value from what it is given, as the methods of a string do. */
export function onlyComputes(trace: Tracer, call: ts.CallExpression | ts.NewExpression): boolean {
  const callees = trace.values(call.expression);
  if (nodesOf(callees, isFunction).length > 0) return false;
  const isMethod = ts.isCallExpression(call) && receiverOf(call) !== undefined;
  if (isMethod && /^(get|set|add|push|delete|assign)$/.test(calleeName(call))) return false;
  return (isMethod && READING_METHODS.has(calleeName(call))) || (callees.length > 0 && callees.every(isPure));
}

export class Flow {
  /** The expressions that the value gets into. */
  readonly carriers = new Set<ts.Node>();
  /** Those at which it decides something, is stored, or leaves our sight. */
  readonly ends: ts.Node[] = [];

  constructor(
    private readonly trace: Tracer,
    /** Whether a place is known to be harmless, so that the value is not followed on from it. */
    private readonly isHarmless: (node: ts.Node) => boolean,
  ) {}

  follow(node: ts.Node): this {
    if (this.carriers.has(node) || isInTest(node)) return this;
    this.carriers.add(node);
    if (this.isHarmless(node) || isOnlyLogged(this.trace, node)) return this;
    const next = this.nextFrom(node);
    if (!next) this.ends.push(node);
    for (const it of next ?? []) this.follow(it);
    return this;
  }

  private readsOf(variable: Variable | undefined): ts.Node[] | undefined {
    return variable && !variable.owner && !isExported(variable) ? readsOf(variable) : undefined;
  }

  private nextFrom(node: ts.Node): ts.Node[] | undefined {
    const { trace } = this;
    const { parent } = node;
    if (ts.isBindingElement(node)) return this.readsOf(declaredVariable(node));
    if (ts.isVariableDeclaration(parent)) return this.readsOf(declaredVariable(parent));
    if (ts.isExpressionStatement(parent) || ts.isTypeNode(parent)) return [];
    if (ts.isBinaryExpression(parent) && assignedTo(parent.left) === node) return this.readsOf(variableOf(parent.left));
    if (ts.isIfStatement(parent))
      return [parent.thenStatement, parent.elseStatement].every((it) => !it || onlyLogs(trace, it)) ? [] : undefined;
    const fn = functionReturning(node);
    if (fn) {
      const calls = callsOf(trace, fn);
      const isCallback = ts.isCallExpression(fn.parent) && onlyComputes(trace, fn.parent);
      return isCallback ? [fn.parent] : calls.length > 0 ? calls : undefined;
    }
    if (isInvocation(parent)) return this.nextInCall(parent, node);
    const isPart = ts.isExpression(parent) || ts.isTemplateSpan(parent) || ts.isObjectLiteralElement(parent);
    if (!isPart || targetOf(parent)) return undefined;
    // As a condition it decides whether the other operands run.
    const decides = ts.isBinaryExpression(parent) || ts.isConditionalExpression(parent);
    const acts = (it: ts.Node): boolean =>
      it.pos >= node.end &&
      (!!targetOf(it) || (isInvocation(it) && !onlyComputes(trace, it) && !isLog(trace, it) && !this.isHarmless(it)));
    return decides && !ts.isIfStatement(parent.parent) && nodesIn(parent).some(acts) ? undefined : [parent];
  }

  private nextInCall(call: ts.CallExpression | ts.NewExpression, node: ts.Node): ts.Node[] | undefined {
    if (onlyComputes(this.trace, call)) return [call];
    const index = call.arguments?.indexOf(node as ts.Expression) ?? -1;
    const callees = this.trace.values(call.expression).filter(({ kind }) => kind !== 'declared');
    const functions = nodesOf(callees, isFunction);
    // What is looked up by the value says as much as the value.
    if (index === 0 && functions.length === 0 && calleeName(call) === 'get') return [call];
    if (index < 0 || functions.length === 0 || functions.length < callees.length) return undefined;
    const reads = functions.map((fn) => {
      const parameter = parametersOf(fn)[index];
      return parameter && !parameter.dotDotDotToken ? this.readsOf(declaredVariable(parameter)) : undefined;
    });
    return reads.every((it) => it !== undefined) ? reads.flat() : undefined;
  }
}
