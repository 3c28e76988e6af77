// The type that the place of an expression asks for.
import { ts } from 'ts-morph';
import {
  ASSIGNMENTS,
  FALLBACKS,
  functionReturning,
  isCast,
  isInvocation,
  isOperation,
  isWrapper,
  keyOf,
  methodName,
  parametersOf,
  receiverOf,
} from '../syntax/nodes.js';
import { annotationOf, returnAnnotationOf, typeIn } from './annotations.js';
import { MOCK_FUNCTION, resultOf, signaturesOf } from './calls.js';
import { dependentParameter } from './dependents.js';
import { doubledBy } from './doubles.js';
import { baseClasses, elementOf } from './members.js';
import { sdkParameter } from './sdk-model.js';
import type { Tracer } from './tracer.js';
import { NO_BINDINGS, type Value } from './values.js';

const isType = (value: Value): boolean =>
  value.kind !== 'node' && value.kind !== 'deferred' && value.kind !== 'unknown';

/** The constructors that `new` on this class runs first. */
export function constructorsOf(trace: Tracer, node: ts.ClassLikeDeclaration, seen = new Set<ts.Node>()): Value[] {
  if (seen.has(node)) return [];
  seen.add(node);
  const own = node.members.filter(ts.isConstructorDeclaration);
  if (own.length > 0) return own.map((it) => ({ kind: 'node', node: it }));
  return baseClasses(trace, node).flatMap((base) =>
    base.kind === 'node' && ts.isClassLike(base.node) ? constructorsOf(trace, base.node, seen) : base,
  );
}

/** The type of the parameter at `index` of something that can be called. */
export function parameterType(
  trace: Tracer,
  callee: Value,
  index: number,
  call?: ts.CallExpression | ts.NewExpression,
): Value[] {
  if (callee.kind === 'sdk') return sdkParameter(trace, callee, index, call);
  if (callee.kind === 'external') return dependentParameter(trace, callee, index, call);
  if (callee.kind !== 'node' && callee.kind !== 'declared') return [];
  if (ts.isClassLike(callee.node))
    return constructorsOf(trace, callee.node).flatMap((it) => parameterType(trace, it, index, call));
  const bindings = callee.kind === 'declared' ? callee.bindings : NO_BINDINGS;
  return signaturesOf(callee.node).flatMap((signature) => {
    const parameters = parametersOf(signature);
    const parameter = parameters[Math.min(index, parameters.length - 1)];
    if (!parameter) return [];
    const annotation = annotationOf(parameter);
    if (parameter.dotDotDotToken && index >= parameters.length - 1) {
      return trace.member(typeIn(trace, annotation, bindings), String(index - parameters.length + 1));
    }
    if (index >= parameters.length) return [];
    if (annotation || callee.kind === 'declared') return typeIn(trace, annotation, bindings);
    return trace.expected(signature).flatMap((outer) => parameterType(trace, outer, index));
  });
}

function expectedArgument(trace: Tracer, call: ts.CallExpression | ts.NewExpression, argument: ts.Node): Value[] {
  const index = call.arguments?.indexOf(argument as ts.Expression) ?? -1;
  if (index < 0) return [];
  const receiver = ts.isCallExpression(call) ? receiverOf(call) : undefined;
  // A mock's implementation stands for whatever the mock stands for.
  if (receiver && /^(mockImplementation|callsFake)/.test(methodName(call) ?? ''))
    return trace.values(receiver).filter(isType);
  const callees = trace.values(call.expression);
  if (callees.some((it) => it.kind === 'external' && MOCK_FUNCTION.test(it.path))) return trace.expected(call);
  const known = trace.shallow(call.expression).filter((it) => it.kind === 'declared');
  const typed = known.flatMap((callee) => parameterType(trace, callee, index, call));
  return typed.length > 0 ? typed : callees.flatMap((callee) => parameterType(trace, callee, index, call));
}

function expectedByParent(trace: Tracer, node: ts.Node): Value[] {
  const { parent } = node;
  const annotated = (): Value[] => typeIn(trace, annotationOf(parent), NO_BINDINGS);
  if (isCast(parent) || ts.isSatisfiesExpression(parent) || ts.isParenthesizedExpression(parent))
    return [...annotated(), ...trace.expected(parent)];
  if (isWrapper(parent) || ts.isAwaitExpression(parent) || isOperation(parent, ...FALLBACKS))
    return trace.expected(parent);
  if (ts.isConditionalExpression(parent)) return parent.condition === node ? [] : trace.expected(parent);
  if (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent) || ts.isParameter(parent))
    return annotated();
  if (isOperation(parent, ...ASSIGNMENTS)) return parent.right === node ? trace.values(parent.left) : [];
  if (isInvocation(parent)) return expectedArgument(trace, parent, node);
  if (ts.isArrayLiteralExpression(parent)) return trace.expected(parent).flatMap((value) => elementOf(trace, value));
  if (ts.isSpreadAssignment(parent)) return trace.expected(parent.parent);
  const property = ts.isObjectLiteralExpression(parent) ? node : parent;
  if (property.parent && ts.isObjectLiteralExpression(property.parent)) {
    const key = keyOf((property as ts.PropertyAssignment).name);
    const owner = trace.expected(property.parent);
    return key === undefined ? trace.anyElement(owner) : trace.member(owner, key);
  }
  const fn = functionReturning(node);
  if (!fn) return ts.isFunctionDeclaration(node) && !node.type ? typeIn(trace, annotationOf(node), NO_BINDINGS) : [];
  const annotation = returnAnnotationOf(fn);
  return annotation ? trace.type(annotation) : trace.expected(fn).flatMap((value) => resultOf(trace, value));
}

export function expectedAt(trace: Tracer, node: ts.Node): Value[] {
  const asked = expectedByParent(trace, node).filter(isType);
  return asked.length > 0 ? asked : trace.expand(doubledBy(trace, node));
}
