// What a variable, a parameter or a field holds.
import { ts } from 'ts-morph';
import { assignedTo, bindingKey, isFunction, keyOf, parametersOf } from '../syntax/nodes.js';
import { referencesTo } from '../syntax/scope.js';
import { sourceOf } from '../syntax/source.js';
import { annotationOf } from './annotations.js';
import { contextualParameter, receivedBy } from './callers.js';
import { follow, targetValues } from './symbols.js';
import type { Tracer } from './tracer.js';
import { collection, deferred, isSettled, nodeValue, STRING, UNDEFINED, UNKNOWN, type Value } from './values.js';

/** What the annotation of `node` says, and where that leaves room, what flows in. */
export function typedOr(trace: Tracer, node: ts.Node, flowing: () => Value[]): Value[] {
  const annotation = annotationOf(node);
  if (!annotation) return flowing();
  const typed = trace.type(annotation);
  const optional = (node as ts.ParameterDeclaration).questionToken ? [UNDEFINED] : [];
  return isSettled(typed) ? [...typed, ...optional] : [...typed, ...optional, deferred(flowing)];
}

function assigned(trace: Tracer, node: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement): Value[] {
  const isConstant = ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const;
  const later =
    isConstant || !ts.isIdentifier(node.name) ? [] : referencesTo(node).flatMap((name) => assignedTo(name) ?? []);
  return [...(node.initializer ? [node.initializer] : []), ...later].flatMap((source) => trace.shallow(source));
}

function variableValues(trace: Tracer, node: ts.VariableDeclaration): Value[] {
  if (ts.isCatchClause(node.parent)) return [{ kind: 'caught', region: node.parent.parent.tryBlock }];
  const loop = node.parent.parent;
  if (ts.isForInStatement(loop)) return [STRING];
  if (ts.isForOfStatement(loop)) return trace.iterate(trace.shallow(loop.expression));
  return typedOr(trace, node, () => assigned(trace, node));
}

function parameterValues(trace: Tracer, node: ts.ParameterDeclaration): Value[] {
  const fn = node.parent;
  if (!isFunction(fn) || keyOf(node.name) === 'this') return typedOr(trace, node, () => []);
  const index = parametersOf(fn).indexOf(node);
  const at = (position: number): Value[] => {
    const contextual = contextualParameter(trace, fn, position);
    if (isSettled(contextual)) return contextual;
    return [...contextual, deferred(() => [...receivedBy(trace, fn, position), ...assigned(trace, node)])];
  };
  if (!node.dotDotDotToken) return typedOr(trace, node, () => at(index));
  return typedOr(trace, node, () => [collection((key) => (key === undefined ? [UNKNOWN] : at(index + Number(key))))]);
}

function bindingValues(trace: Tracer, node: ts.BindingElement): Value[] {
  const pattern = node.parent;
  const whole = trace.declaration(pattern.parent);
  if (node.dotDotDotToken) return whole;
  const key = ts.isObjectBindingPattern(pattern) ? bindingKey(node) : String(pattern.elements.indexOf(node));
  const picked = key === undefined ? trace.anyElement(whole) : trace.member(whole, key);
  return [...(node.initializer ? picked.filter((value) => value !== UNDEFINED) : picked), ...assigned(trace, node)];
}

/** What `this.name = …` stores anywhere in the class. */
export function assignedInClass(trace: Tracer, owner: ts.Node, name: string): Value[] {
  return sourceOf(owner)
    .accesses(name)
    .filter(
      (access) =>
        access.expression.kind === ts.SyntaxKind.ThisKeyword && ts.findAncestor(access, ts.isClassLike) === owner,
    )
    .flatMap((access) => {
      const source = assignedTo(access);
      return source ? typedOr(trace, source.parent, () => trace.shallow(source)) : [];
    });
}

export function declarationValues(trace: Tracer, node: ts.Node): Value[] {
  if (ts.isVariableDeclaration(node)) return variableValues(trace, node);
  if (ts.isParameter(node)) return parameterValues(trace, node);
  if (ts.isBindingElement(node)) return bindingValues(trace, node);
  if (ts.isPropertyDeclaration(node)) {
    return typedOr(trace, node, () => [
      ...(node.initializer ? trace.shallow(node.initializer) : []),
      ...assignedInClass(trace, node.parent, keyOf(node.name) ?? ''),
    ]);
  }
  if (ts.isFunctionLike(node) || ts.isClassLike(node) || ts.isEnumDeclaration(node)) return [nodeValue(node)];
  const targets = follow(trace, node, 'value').filter((target) => !('node' in target) || target.node !== node);
  return targetValues(trace, targets);
}
