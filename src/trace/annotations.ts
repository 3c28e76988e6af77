// What a type annotation says about a value.
import { ts } from 'ts-morph';
import { keyOf, stringOf } from '../syntax/nodes.js';
import { lookUp } from '../syntax/scope.js';
import { sourceOf } from '../syntax/source.js';
import { constructed, resultOf } from './calls.js';
import { parameterType } from './expectations.js';
import { CONTEXT, PARTIAL_CONTEXT, sdkType } from './sdk-model.js';
import { exportedTargets, follow, moduleValue, type Target, targetValues } from './symbols.js';
import type { Tracer } from './tracer.js';
import {
  type Bindings,
  BOOLEAN,
  collection,
  findSdk,
  NO_BINDINGS,
  NUMBER,
  STRING,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from './values.js';

const { SyntaxKind } = ts;
const KEYWORDS = new Map<ts.SyntaxKind, Value>([
  [SyntaxKind.StringKeyword, STRING],
  [SyntaxKind.TemplateLiteralType, STRING],
  [SyntaxKind.StringLiteral, STRING],
  [SyntaxKind.NumberKeyword, NUMBER],
  [SyntaxKind.NumericLiteral, NUMBER],
  [SyntaxKind.BooleanKeyword, BOOLEAN],
  [SyntaxKind.TrueKeyword, BOOLEAN],
  [SyntaxKind.FalseKeyword, BOOLEAN],
  [SyntaxKind.UndefinedKeyword, UNDEFINED],
  [SyntaxKind.NullKeyword, UNDEFINED],
]);
const SAME_AS_ARGUMENT =
  /^(Promise|PromiseLike|Awaited|Partial|Required|Readonly|NonNullable|Pick|Omit|Exclude|Extract|NoInfer)$/;
const MOCK_OF_ARGUMENT =
  /\.(Mocked|MockedObject|MockedObjectDeep|MockedClass|MockProxy|DeepMockProxy|DeepMocked|(Sinon)?StubbedInstance)$/;
const LISTS = /^(Array|ReadonlyArray|Set|ReadonlySet|(Async)?(Iterable|Iterator|IterableIterator|Generator))$/;
const MAX_GENERIC_DEPTH = 5;
let genericDepth = 0;

/** The type written for a declaration, in TypeScript or in JSDoc. */
export function annotationOf(node: ts.Node): ts.TypeNode | undefined {
  const { type } = node as ts.VariableDeclaration;
  return type ?? (sourceOf(node).isTypeScript ? undefined : ts.getJSDocType(node));
}

export function returnAnnotationOf(fn: ts.SignatureDeclaration): ts.TypeNode | undefined {
  return fn.type ?? (sourceOf(fn).isTypeScript ? undefined : ts.getJSDocReturnType(fn));
}

export function typeIn(trace: Tracer, node: ts.Node | undefined, bindings: Bindings): Value[] {
  if (!node) return [];
  return bindings.size === 0 ? trace.type(node) : typeValues(trace, node, bindings);
}

export function bind(declaration: ts.Node, typeArguments: Value[][]): Bindings {
  const { typeParameters } = declaration as ts.InterfaceDeclaration;
  if (!typeParameters || typeArguments.length === 0) return NO_BINDINGS;
  return new Map(
    typeParameters.slice(0, typeArguments.length).map((parameter, index) => [parameter, typeArguments[index] ?? []]),
  );
}

/** The declarations that a name such as `A` or `a.B` stands for. None for a global. */
function targetsOf(trace: Tracer, name: ts.Node, module?: Value): Target[] {
  if (ts.isIdentifier(name)) {
    if (module) return exportedTargets(trace, module, name.text, 'type');
    return lookUp(name.text, name, 'type').flatMap((declaration) => follow(trace, declaration, 'type'));
  }
  const [left, right] = ts.isQualifiedName(name)
    ? [name.left, name.right]
    : [(name as ts.PropertyAccessExpression).expression, (name as ts.PropertyAccessExpression).name];
  const owners = targetsOf(trace, left, module);
  if (owners.length === 0) return [{ value: { kind: 'external', module: 'global', path: `.${name.getText()}` } }];
  return owners.flatMap((owner): Target[] => {
    if ('node' in owner && ts.isModuleDeclaration(owner.node) && owner.node.body) {
      return lookUp(right.text, owner.node.body, 'type').map((node) => ({ node }));
    }
    return targetValues(trace, [owner]).flatMap((value) => exportedTargets(trace, value, right.text, 'type'));
  });
}

function globalType(trace: Tracer, name: string, [first = [], second = []]: Value[][]): Value[] {
  const context = name === 'Partial' ? findSdk(first, CONTEXT) : undefined;
  if (context) return [...first, { ...context, path: PARTIAL_CONTEXT }];
  if (SAME_AS_ARGUMENT.test(name)) return first;
  if (LISTS.test(name)) return [collection(() => first)];
  if (/^(Record|(Readonly|Weak)?Map)$/.test(name)) return [collection(() => second, name !== 'Record')];
  if (name === 'ReturnType') return trace.step(first, (value) => resultOf(trace, value));
  if (name === 'InstanceType') return trace.step(first, (value) => constructed(trace, value));
  if (name === 'Parameters')
    return [collection((key) => first.flatMap((value) => parameterType(trace, value, Number(key))))];
  return /^(Function|Object|const)$/.test(name) ? [] : [{ kind: 'external', module: 'global', path: `.${name}` }];
}

function instantiate(trace: Tracer, target: Target, typeArguments: Value[][], bindings: Bindings): Value[] {
  if ('value' in target) {
    const { value } = target;
    if (value.kind === 'sdk') return [sdkType(value, typeArguments)];
    if (value.kind !== 'external') return [value];
    if (MOCK_OF_ARGUMENT.test(value.path)) return typeArguments[0] ?? [];
    if (value.path === '.AsyncLocalStorage') return [collection(() => typeArguments[0] ?? [])];
    if (/\.(Mock|MockedFunction|MockInstance|SpyInstance)$/.test(value.path)) return [];
    // What another package does with our types is beyond this tracer.
    const holdsSdk = typeArguments.flat().some((it) => it.kind === 'sdk');
    return holdsSdk ? [UNKNOWN] : [{ ...value, path: `${value.path}<>` }];
  }
  const { node } = target;
  if (ts.isTypeParameterDeclaration(node)) return bindings.get(node) ?? typeIn(trace, node.constraint, NO_BINDINGS);
  const inner = bind(node, typeArguments);
  if (ts.isClassLike(node)) return [{ kind: 'instance', node, bindings: inner }];
  if (ts.isTypeAliasDeclaration(node)) return typeIn(trace, node.type, inner);
  if (ts.isJSDocTypedefTag(node)) return typeIn(trace, node.typeExpression, inner);
  if (ts.isEnumDeclaration(node))
    return [node.members.some((member) => stringOf(member.initializer) !== undefined) ? STRING : NUMBER];
  if (ts.isInterfaceDeclaration(node)) {
    const bases =
      node.heritageClauses?.flatMap((clause) => clause.types.flatMap((base) => typeIn(trace, base, inner))) ?? [];
    return [{ kind: 'declared', node, bindings: inner }, ...bases];
  }
  if (sourceOf(node).isTypeScript || ts.isJSDocCallbackTag(node)) return [];
  return trace.step(trace.declaration(node), (value) => constructed(trace, value));
}

function referenceValues(
  trace: Tracer,
  node: ts.NodeWithTypeArguments,
  name: ts.Node,
  bindings: Bindings,
  module?: Value,
): Value[] {
  // A generic type can refer to itself with ever new arguments.
  if (genericDepth > MAX_GENERIC_DEPTH) return [];
  genericDepth += bindings.size > 0 ? 1 : 0;
  try {
    const typeArguments = node.typeArguments?.map((argument) => typeIn(trace, argument, bindings)) ?? [];
    const targets = targetsOf(trace, name, module);
    if (targets.length === 0) return module ? [] : globalType(trace, keyOf(name) ?? '', typeArguments);
    return targets.flatMap((target) => instantiate(trace, target, typeArguments, bindings));
  } finally {
    genericDepth -= bindings.size > 0 ? 1 : 0;
  }
}

export function typeValues(trace: Tracer, node: ts.Node, bindings: Bindings): Value[] {
  const inner = (type: ts.Node | undefined): Value[] => typeIn(trace, type, bindings);
  const keyword = KEYWORDS.get(ts.isLiteralTypeNode(node) ? node.literal.kind : node.kind);
  if (keyword) return [keyword];
  if (ts.isTypeReferenceNode(node)) return referenceValues(trace, node, node.typeName, bindings);
  if (ts.isExpressionWithTypeArguments(node)) return referenceValues(trace, node, node.expression, bindings);
  if (ts.isUnionTypeNode(node)) return node.types.flatMap(inner);
  if (ts.isIntersectionTypeNode(node)) {
    const parts = node.types.map(inner);
    const isWhole = parts.some((part) => findSdk(part, CONTEXT) && !findSdk(part, PARTIAL_CONTEXT));
    return parts.flat().filter((value) => !isWhole || !findSdk([value], PARTIAL_CONTEXT));
  }
  if (ts.isTypeLiteralNode(node) || ts.isJSDocTypeLiteral(node) || ts.isFunctionLike(node))
    return [{ kind: 'declared', node, bindings }];
  if (ts.isArrayTypeNode(node)) return [collection(() => inner(node.elementType))];
  if (ts.isMappedTypeNode(node)) return [collection(() => inner(node.type))];
  if (ts.isTupleTypeNode(node))
    return [collection((key) => (key ? inner(node.elements[Number(key)]) : node.elements.flatMap(inner)))];
  if (ts.isConditionalTypeNode(node)) return [...inner(node.trueType), ...inner(node.falseType)];
  if (ts.isTypeQueryNode(node)) return trace.shallow(node.exprName);
  if (ts.isTypeOperatorNode(node) && node.operator === SyntaxKind.KeyOfKeyword) return [STRING];
  if (ts.isIndexedAccessTypeNode(node)) {
    const key = ts.isLiteralTypeNode(node.indexType) ? keyOf(node.indexType.literal) : undefined;
    const owner = inner(node.objectType);
    return key === undefined ? trace.anyElement(owner) : trace.member(owner, key);
  }
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) {
    const module = moduleValue(trace, node.argument.literal, node);
    if (!node.qualifier) return [module];
    return node.isTypeOf
      ? targetValues(trace, targetsOf(trace, node.qualifier, module))
      : referenceValues(trace, node, node.qualifier, bindings, module);
  }
  // Parentheses, `readonly`, and JSDoc's braces and marks.
  return inner((node as ts.ParenthesizedTypeNode).type);
}
