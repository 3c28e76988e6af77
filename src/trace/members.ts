// What reading a member or an element of a value gives.
import { ts } from 'ts-morph';
import {
  accessedName,
  accessOn,
  assignedTo,
  callOf,
  hasModifier,
  isFunction,
  keyOf,
  propertyValue,
} from '../syntax/nodes.js';
import { annotationOf, bind, typeIn } from './annotations.js';
import { constructed, resultOf } from './calls.js';
import { assignedInClass } from './declarations.js';
import { sdkStep } from './sdk-model.js';
import { exportedTargets, targetValues, wholeExport } from './symbols.js';
import type { Tracer } from './tracer.js';
import {
  type Bindings,
  collection,
  deferred,
  type ExternalValue,
  identityOf,
  NUMBER,
  nodeValue,
  type SdkValue,
  STRING,
  UNDEFINED,
  UNKNOWN,
  unknownFrom,
  type Value,
} from './values.js';

const MAX_PATH = 300;

export function externalStep(value: ExternalValue, step: string, call = value.call): Value {
  return { kind: 'external', module: value.module, path: (value.path + step).slice(-MAX_PATH), call };
}

function baseOf(node: ts.ClassLikeDeclaration): ts.ExpressionWithTypeArguments | undefined {
  return node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
}

export function baseClasses(trace: Tracer, node: ts.ClassLikeDeclaration): Value[] {
  const base = baseOf(node);
  return base ? trace.values(base.expression).filter((value) => value !== nodeValue(node)) : [];
}

/** The same object, seen as an instance of its base class. */
export function asBase(trace: Tracer, node: ts.ClassLikeDeclaration, bindings: Bindings): Value[] {
  const typeArguments = baseOf(node)?.typeArguments?.map((argument) => typeIn(trace, argument, bindings)) ?? [];
  return baseClasses(trace, node)
    .flatMap((base) => constructed(trace, base))
    .map((base) => (base.kind === 'instance' ? { ...base, bindings: bind(base.node, typeArguments) } : base));
}

/** What a value is of the SDK, itself or by the classes that it extends. */
export function asSdk(trace: Tracer, value: Value, seen = new Set<ts.Node>()): SdkValue[] {
  if (value.kind === 'sdk') return [value];
  // A mixin that is applied in two orders is among its own bases.
  if (value.kind !== 'instance' || seen.has(value.node)) return [];
  seen.add(value.node);
  return asBase(trace, value.node, value.bindings).flatMap((base) => asSdk(trace, base, seen));
}

/** What `x.name = …` stores in `owner`, anywhere in the project. */
function assignedLater(trace: Tracer, owner: Value, name: string): Value {
  const identity = identityOf(owner);
  return deferred(() =>
    !trace.affords(() => trace.project.writersOf(name))
      ? [UNKNOWN]
      : trace.project.assignmentsTo(name).flatMap((access) => {
          const isOwner = trace.values(access.expression).some((value) => identityOf(value) === identity);
          return isOwner ? trace.shallow(assignedTo(access) as ts.Node) : [];
        }),
  );
}

function classMember(
  trace: Tracer,
  node: ts.ClassLikeDeclaration,
  name: string,
  bindings: Bindings,
  isStatic: boolean,
): Value[] | undefined {
  const fields = node.members
    .filter(ts.isConstructorDeclaration)
    .flatMap((it) => it.parameters.filter((parameter) => parameter.modifiers));
  const members = [...node.members, ...fields].filter(
    (member) =>
      keyOf(member.name) === name &&
      hasModifier(member, ts.SyntaxKind.StaticKeyword) === isStatic &&
      !ts.isSetAccessor(member),
  );
  if (members.length === 0) return undefined;
  return members.flatMap((member) => {
    const isMethod = ts.isMethodDeclaration(member);
    const bound = bindings.size > 0 ? typeIn(trace, isMethod ? member : annotationOf(member), bindings) : [];
    if (ts.isGetAccessor(member)) return [...bound, ...resultOf(trace, nodeValue(member))];
    return [...bound, ...trace.declaration(member)];
  });
}

/** What a spread copies from, less the literals that are being read already: `all = [...all, one]` spreads itself. */
function spreadOnce(
  trace: Tracer,
  spread: ts.SpreadAssignment | ts.SpreadElement,
  seen: Set<ts.Node>,
  read: (literal: ts.Node) => Value[],
  other: (values: Value[]) => Value[],
): Value[] {
  const values = trace.shallow(spread.expression);
  const isLiteral = (value: Value): value is Value & { node: ts.Node } =>
    value.kind === 'node' && value.node.kind === spread.parent.kind;
  const literals = values.filter(isLiteral).flatMap(({ node }) => (seen.has(node) ? [] : read(node)));
  return [...literals, ...other(values.filter((value) => !isLiteral(value)))];
}

function literalMember(
  trace: Tracer,
  node: ts.ObjectLiteralExpression,
  name: string,
  seen = new Set<ts.Node>(),
): Value[] {
  seen.add(node);
  const read = (literal: ts.Node): Value[] => literalMember(trace, literal as ts.ObjectLiteralExpression, name, seen);
  const found: Value[] = [];
  for (const property of node.properties.toReversed()) {
    if (ts.isSpreadAssignment(property))
      found.push(...spreadOnce(trace, property, seen, read, (values) => trace.member(values, name)));
    else if (keyOf(property.name) === name) {
      const own = trace.shallow(propertyValue(property));
      const values = ts.isGetAccessor(property) ? resultOf(trace, nodeValue(property)) : own;
      return [
        ...found,
        ...values,
        ...(values.every((it) => it === UNDEFINED) ? [assignedLater(trace, nodeValue(node), name)] : []),
      ];
    }
  }
  if (found.length > 0) return found;
  return [
    assignedLater(trace, nodeValue(node), name),
    ...(node.properties.length === 0 ? [storedIn(trace, node, true)] : []),
  ];
}

/** The members of an interface or a type literal. */
export function declaredMembers(node: ts.Node): readonly ts.NamedDeclaration[] {
  if (ts.isJSDocTypeLiteral(node)) return (node.jsDocPropertyTags ?? []) as readonly ts.Node[] as ts.NamedDeclaration[];
  return ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node) ? node.members : [];
}

function declaredMember(trace: Tracer, node: ts.Node, name: string | undefined, bindings: Bindings): Value[] {
  const members = declaredMembers(node);
  const named = members.filter((member) => name !== undefined && keyOf(member.name) === name);
  return (named.length > 0 ? named : members.filter(ts.isIndexSignatureDeclaration)).flatMap((member) => {
    const { type, typeExpression, questionToken } = member as ts.PropertySignature &
      Partial<Pick<ts.JSDocPropertyTag, 'typeExpression'>>;
    const values = typeIn(trace, ts.isMethodSignature(member) ? member : (type ?? typeExpression), bindings);
    return questionToken ? [...values, UNDEFINED] : values;
  });
}

export function memberOf(trace: Tracer, value: Value, name: string): Value[] {
  if (/^\d+$/.test(name)) return elementOf(trace, value, name);
  switch (value.kind) {
    case 'sdk':
      return [sdkStep(value, `.${name}`)];
    case 'external':
      // Anything can be put on the global object.
      if (/^\.(globalThis|global|window|self)$/.test(value.path) && !(name in globalThis)) return [UNKNOWN];
      return [name === 'default' && value.path === '' ? value : externalStep(value, `.${name}`)];
    case 'declared':
      return declaredMember(trace, value.node, name, value.bindings);
    case 'collection':
      return name === 'length' || name === 'size' ? [NUMBER] : value.element(name);
    case 'module': {
      const named = targetValues(trace, exportedTargets(trace, value, name, 'value'));
      if (named.length > 0 || !value.source) return named;
      return name === 'default'
        ? [value]
        : trace.member(
            wholeExport(value.source).flatMap((node) => trace.shallow(node)),
            name,
          );
    }
    case 'instance': {
      const own = classMember(trace, value.node, name, value.bindings, false);
      if (own) return own;
      const inherited = trace.member(asBase(trace, value.node, value.bindings), name);
      const found = [...assignedInClass(trace, value.node, name), ...inherited];
      return found.some((it) => it !== UNDEFINED) ? found : [assignedLater(trace, value, name)];
    }
    case 'node': {
      const { node } = value;
      if (ts.isObjectLiteralExpression(node)) return literalMember(trace, node, name);
      if (ts.isEnumDeclaration(node)) {
        const initializer = node.members.find((member) => keyOf(member.name) === name)?.initializer;
        return initializer ? trace.shallow(initializer) : [NUMBER];
      }
      if (name === 'name' && (isFunction(node) || ts.isClassLike(node))) return [STRING];
      if (!ts.isClassLike(node)) return isFunction(node) ? [assignedLater(trace, value, name)] : [];
      return classMember(trace, node, name, new Map(), true) ?? trace.member(baseClasses(trace, node), name);
    }
    case 'primitive':
      return [];
    default:
      return [unknownFrom(value)];
  }
}

/** What is put into the container that `node` creates, after its creation. */
export function storedIn(trace: Tracer, node: ts.Node, byComputedKeyOnly = false): Value {
  return deferred(() =>
    trace.uses(node).flatMap((use) => {
      const access = accessOn(use);
      if (!access) return [];
      const name = accessedName(access);
      if (byComputedKeyOnly && name !== undefined) return [];
      if (name === 'run' || name === 'enterWith')
        return callOf(access)?.arguments.slice(0, 1).flatMap(trace.shallow) ?? [];
      const adds = name === 'push' || name === 'add' || name === 'set' || name === 'unshift';
      const stored = adds ? (callOf(access)?.arguments.slice(name === 'set' ? 1 : 0) ?? []) : [assignedTo(access)];
      return stored.flatMap((it) => (it ? itemValues(trace, it) : []));
    }),
  );
}

/** What an item of an array literal or an argument list adds, which for a spread is many. */
function itemValues(trace: Tracer, item: ts.Node): Value[] {
  if (!ts.isSpreadElement(item)) return trace.shallow(item);
  return trace.iterate(trace.shallow(item.expression));
}

function listElements(trace: Tracer, list: ts.Node, seen = new Set<ts.Node>()): Value[] {
  seen.add(list);
  const items = (list as ts.ArrayLiteralExpression).elements.flatMap((item) =>
    ts.isSpreadElement(item)
      ? spreadOnce(
          trace,
          item,
          seen,
          (it) => listElements(trace, it, seen),
          (values) => trace.iterate(values),
        )
      : trace.shallow(item),
  );
  return [...items, storedIn(trace, list)];
}

/** The element at `index`, or any of them. */
export function elementOf(trace: Tracer, value: Value, index?: string): Value[] {
  if (value.kind === 'collection') return value.element(index);
  if (value.kind === 'sdk') return [sdkStep(value, `[${index ?? ''}]`)];
  if (value.kind === 'external') return [externalStep(value, '[]')];
  if (value.kind === 'declared') {
    const indexed = declaredMember(trace, value.node, index, value.bindings);
    return indexed.length > 0
      ? indexed
      : declaredMembers(value.node).flatMap((it) => declaredMember(trace, value.node, keyOf(it.name), value.bindings));
  }
  if (value.kind !== 'node') return value.kind === 'primitive' ? [] : [unknownFrom(value)];
  const { node } = value;
  if (ts.isObjectLiteralExpression(node)) {
    const own = node.properties.flatMap((property) => {
      const values = trace.shallow(propertyValue(property));
      return ts.isSpreadAssignment(property) ? trace.anyElement(values) : values;
    });
    return [...own, storedIn(trace, node)];
  }
  if (!ts.isArrayLiteralExpression(node)) return [];
  const exact =
    index === undefined || node.elements.some(ts.isSpreadElement) ? undefined : node.elements[Number(index)];
  return exact ? trace.shallow(exact) : listElements(trace, node);
}

export function pairsOf(trace: Tracer, value: Value): Value {
  return collection((key) => (key === '0' ? [STRING] : elementOf(trace, value)));
}

/** What a loop over the value sees. */
export function iterated(trace: Tracer, value: Value): Value[] {
  return value.kind === 'collection' && value.isMap ? [pairsOf(trace, value)] : elementOf(trace, value);
}
