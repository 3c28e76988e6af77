// What a function is called with.
import { ts } from 'ts-morph';
import {
  accessedName,
  accessOn,
  callOf,
  type FunctionNode,
  isInvocation,
  methodName,
  outermost,
  receiverOf,
} from '../syntax/nodes.js';
import { CALLS_WITH_ELEMENT, isList } from './calls.js';
import { parameterType } from './expectations.js';
import { elementOf } from './members.js';
import type { Tracer } from './tracer.js';
import { isSettled, UNKNOWN, type Value } from './values.js';

/** What the platform passes to a callback that is given to a method of a promise or a list. */
function fromPlatform(trace: Tracer, callback: ts.Node, index: number): Value[] {
  const call = callback.parent;
  const receiver = ts.isCallExpression(call) && index === 0 ? receiverOf(call) : undefined;
  if (!receiver || !ts.isCallExpression(call)) return [];
  const [name, position] = [methodName(call) ?? '', call.arguments.indexOf(callback as ts.Expression)];
  if ((name === 'catch' && position === 0) || (name === 'then' && position === 1))
    return [{ kind: 'caught', region: receiver }];
  if (position !== 0) return [];
  if (name === 'then') return trace.shallow(receiver);
  if (!CALLS_WITH_ELEMENT.has(name)) return [];
  return trace.step(trace.shallow(receiver), (value) => (isList(value) ? elementOf(trace, value) : [UNKNOWN]));
}

/** What the place of a function says about its parameter at `index`. */
export function contextualParameter(trace: Tracer, fn: ts.Node, index: number): Value[] {
  const given = fromPlatform(trace, outermost(fn), index);
  return given.length > 0 ? given : trace.expected(fn).flatMap((type) => parameterType(trace, type, index));
}

function argumentAt(trace: Tracer, list: readonly ts.Expression[], index: number): Value[] {
  const spreadAt = list.findIndex(ts.isSpreadElement);
  const spread = list[spreadAt];
  if (spread && ts.isSpreadElement(spread) && spreadAt <= index)
    return trace.member(trace.shallow(spread.expression), String(index - spreadAt));
  const argument = list[index];
  return argument ? trace.shallow(argument) : [];
}

/** The places that run a constructor: `new`, and `super()` or `new` on subclasses. */
function constructions(
  trace: Tracer,
  node: ts.ClassLikeDeclaration,
  seen = new Set<ts.Node>(),
): (readonly ts.Expression[])[] {
  if (seen.has(node)) return [];
  seen.add(node);
  return trace.uses(node).flatMap((use) => {
    const { parent } = use;
    if (ts.isNewExpression(parent) && parent.expression === use) return [parent.arguments ?? []];
    const subclass = ts.isExpressionWithTypeArguments(parent) ? parent.parent.parent : undefined;
    if (!subclass || !ts.isClassLike(subclass)) return [];
    const body = subclass.members.find(ts.isConstructorDeclaration)?.body;
    if (!body) return constructions(trace, subclass, seen);
    return body.statements.flatMap((statement) => {
      const call = ts.isExpressionStatement(statement) ? statement.expression : undefined;
      return call && ts.isCallExpression(call) && call.expression.kind === ts.SyntaxKind.SuperKeyword
        ? [call.arguments]
        : [];
    });
  });
}

/** What any caller passes to `fn` at `index`. A function that leaves our sight has callers that we cannot see. */
export function receivedBy(trace: Tracer, fn: FunctionNode, index: number): Value[] {
  const isCalledElsewhere = trace
    .flow(ts.isConstructorDeclaration(fn) ? fn.parent : fn)
    .escapes.some(({ isDoubt }) => !isDoubt);
  return [...passedBySeenCallers(trace, fn, index), ...(isCalledElsewhere ? [UNKNOWN] : [])];
}

function passedBySeenCallers(trace: Tracer, fn: FunctionNode, index: number): Value[] {
  if (ts.isConstructorDeclaration(fn))
    return constructions(trace, fn.parent).flatMap((list) => argumentAt(trace, list, index));
  return trace.uses(fn).flatMap((use) => {
    const { parent } = use;
    if (isInvocation(parent) && parent.expression === use) return argumentAt(trace, parent.arguments ?? [], index);
    const access = accessOn(use);
    const indirect = access && callOf(access);
    if (access && indirect) {
      const [, ...rest] = indirect.arguments;
      const name = accessedName(access);
      if (name === 'call' || name === 'bind') return argumentAt(trace, rest, index);
      return name === 'apply' && rest[0] ? trace.member(trace.shallow(rest[0]), String(index)) : [];
    }
    if (use === fn || !ts.isExpression(use)) return [];
    const shift = boundArguments(use);
    const contextual = index < shift ? [] : contextualParameter(trace, use, index - shift);
    return isSettled(contextual) ? contextual : contextual.filter((value) => value.kind !== 'declared');
  });
}

/** How many arguments `use` has already been given, if it is a call of `bind`. */
function boundArguments(use: ts.Node): number {
  return ts.isCallExpression(use) && methodName(use) === 'bind' ? Math.max(0, use.arguments.length - 1) : 0;
}
