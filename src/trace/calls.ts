// What calling or constructing a value gives.
import { ts } from 'ts-morph';
import {
  accessedName,
  type FunctionNode,
  isAccess,
  isFunction,
  loadedSpecifier,
  parametersOf,
  returnedBy,
  stringOf,
  unwrap,
} from '../syntax/nodes.js';
import { declarationsOf } from '../syntax/scope.js';
import { annotationOf, bind, returnAnnotationOf, typeIn } from './annotations.js';
import { doubledBy } from './doubles.js';
import { declaredMembers, elementOf, externalStep, iterated, memberOf, pairsOf, storedIn } from './members.js';
import { sdkResult } from './sdk-model.js';
import { moduleValue, wholeExport } from './symbols.js';
import type { Tracer } from './tracer.js';
import {
  type Bindings,
  COMPUTED,
  collection,
  deferred,
  type ExternalValue,
  isSettled,
  MOCKED,
  NO_BINDINGS,
  STRING,
  UNKNOWN,
  unknownFrom,
  type Value,
} from './values.js';

type Invocation = ts.CallExpression | ts.NewExpression;

export const GIVES_ELEMENT = new Set(['get', 'find', 'findLast', 'at', 'pop', 'shift', 'getStore']);
export const GIVES_SAME_ELEMENTS = new Set([
  'filter',
  'slice',
  'concat',
  'sort',
  'toSorted',
  'reverse',
  'toReversed',
  'values',
]);
export const CALLS_WITH_ELEMENT = new Set([
  'forEach',
  'map',
  'flatMap',
  'filter',
  'find',
  'findLast',
  'findIndex',
  'some',
  'every',
]);
/** Functions of the platform and of test runners that hand back their first argument, or something just like it. */
export const GIVES_ARGUMENT =
  /^\.(Object\.(freeze|seal|assign|create)|Promise\.(resolve|all)|Array\.from|structuredClone|Proxy|(vi|jest)\.mocked)$/;
/** Functions of the platform whose result is some value of the program's. */
const GIVES_ANYTHING =
  /^\.(Promise(\.\w+)?|Reflect\.\w+|WeakRef|Array(\.\w+)?|Object(\.(get\w+|define\w+|groupBy))?|Function|eval)$/;
export const MOCK_FUNCTION = /\.(vi|jest|mock)\.fn$|\.(stub|spy|fake)$/;
/** Functions that take an object and the name of its method. */
export const SPIES_ON = /\.(spyOn|stub|spy|mock\.method)$/;

/** The signatures that a declared type can be called by. */
export function signaturesOf(node: ts.Node): ts.SignatureDeclaration[] {
  return ts.isFunctionLike(node) ? [node] : declaredMembers(node).filter(ts.isCallSignatureDeclaration);
}

/** Binds the type parameters that are given, or that stand alone as the type of a parameter. */
function bindingsFor(
  trace: Tracer,
  generic: ts.Node,
  parameters: readonly ts.ParameterDeclaration[],
  outer: Bindings,
  call?: Invocation,
): Bindings {
  const { typeParameters } = generic as ts.FunctionDeclaration;
  if (!call || !typeParameters) return outer;
  const typeArguments =
    call.typeArguments?.map((argument) => trace.type(argument)) ??
    typeParameters.map(({ name, constraint }) => {
      const argument =
        call.arguments?.[parameters.findIndex((parameter) => annotationOf(parameter)?.getText() === name.text)];
      return argument ? trace.shallow(argument) : typeIn(trace, constraint, NO_BINDINGS);
    });
  return new Map([...outer, ...bind(generic, typeArguments)]);
}

function returnedValues(trace: Tracer, fn: FunctionNode, call?: Invocation): Value[] {
  return returnedBy(fn).flatMap((returned) => {
    // A function that hands back its parameter gives each caller that caller's own argument.
    const inner = unwrap(returned);
    const [declaration] = ts.isIdentifier(inner) ? declarationsOf(inner) : [];
    const argument = call?.arguments?.[parametersOf(fn).indexOf(declaration as ts.ParameterDeclaration)];
    return trace.shallow(argument && !ts.isSpreadElement(argument) ? argument : returned);
  });
}

function signatureResult(trace: Tracer, fn: ts.SignatureDeclaration, outer: Bindings, call?: Invocation): Value[] {
  const annotation = returnAnnotationOf(fn);
  const returned = (): Value[] => (isFunction(fn) ? returnedValues(trace, fn, call) : []);
  if (!annotation) return returned();
  const typed = typeIn(trace, annotation, bindingsFor(trace, fn, parametersOf(fn), outer, call));
  return isSettled(typed) ? typed : [...typed, deferred(returned)];
}

function externalResult(trace: Tracer, value: ExternalValue, call: Invocation): Value[] {
  const [first, second] = call.arguments ?? [];
  const given = (): Value[] => (first ? trace.shallow(first) : []);
  const { path } = value;
  if (path === '.Object.assign') return call.arguments?.flatMap((argument) => trace.shallow(argument)) ?? [];
  // The descriptors name the keys that make it something else than its prototype.
  if (path === '.Object.create' && second) return trace.shallow(second);
  if (GIVES_ARGUMENT.test(path)) return given();
  if (path === '.Object.values') return [collection(() => trace.anyElement(given()))];
  if (path === '.Object.entries') return [collection(() => trace.step(given(), (it) => [pairsOf(trace, it)]))];
  if (path === '.Object.fromEntries') return [collection(() => trace.member(trace.anyElement(given()), '1'))];
  if (/^\.(String|JSON\.stringify)$/.test(path)) return [STRING];
  if (/^\.(Map|WeakMap|Set|AsyncLocalStorage)$/.test(path)) {
    const typed = call.typeArguments?.at(-1);
    const initial = (): Value[] =>
      path === '.Set' ? trace.anyElement(given()) : trace.member(trace.anyElement(given()), '1');
    const stored = [deferred(initial), storedIn(trace, call)];
    return [collection(() => [...typeIn(trace, typed, NO_BINDINGS), ...stored], path.endsWith('Map'))];
  }
  if (/\.createStubInstance$/.test(path)) return trace.step(given(), (it) => constructed(trace, it));
  if (/\.(mock|mockDeep|createMock|stubInterface)$/.test(path) && call.typeArguments?.[0])
    return trace.type(call.typeArguments[0]);
  if (second && SPIES_ON.test(path)) return trace.member(given(), stringOf(second) ?? '');
  if (/\.(importActual|requireActual|importMock|requireMock)$/.test(path)) return [moduleValue(trace, first, call)];
  if (/\.vi\.hoisted$/.test(path)) return trace.step(given(), (it) => resultOf(trace, it));
  const result = externalStep(value, '()', call);
  if (value.module === 'global' && GIVES_ANYTHING.test(path)) return [result, UNKNOWN];
  return MOCK_FUNCTION.test(path) ? [{ kind: 'node', node: call }, ...doubledBy(trace, call)] : [result];
}

export function resultOf(trace: Tracer, value: Value, call?: Invocation): Value[] {
  switch (value.kind) {
    case 'sdk':
      return [sdkResult(trace, value, call)];
    case 'external':
      return call ? externalResult(trace, value, call) : [externalStep(value, '()')];
    case 'declared':
      return signaturesOf(value.node).flatMap((signature) => signatureResult(trace, signature, value.bindings, call));
    case 'node':
      if (ts.isCallExpression(value.node)) return [MOCKED];
      return ts.isFunctionLike(value.node) ? signatureResult(trace, value.node, NO_BINDINGS, call) : [UNKNOWN];
    case 'module':
      return (value.source ? wholeExport(value.source) : []).flatMap((node) =>
        trace.step(trace.shallow(node), (it) => (it === value ? [] : resultOf(trace, it, call))),
      );
    case 'primitive':
      return [];
    default:
      return [unknownFrom(value)];
  }
}

export function constructed(trace: Tracer, value: Value, call?: ts.NewExpression): Value[] {
  if (value.kind === 'module' && value.source) {
    return wholeExport(value.source).flatMap((node) =>
      trace.step(trace.shallow(node), (it) => (it.kind === 'module' ? [] : constructed(trace, it, call))),
    );
  }
  if (value.kind !== 'node' || !ts.isClassLike(value.node)) return resultOf(trace, value, call);
  const parameters = value.node.members.find(ts.isConstructorDeclaration)?.parameters ?? [];
  return [
    { kind: 'instance', node: value.node, bindings: bindingsFor(trace, value.node, parameters, NO_BINDINGS, call) },
  ];
}

export function isList(value: Value): boolean {
  if (value.kind === 'sdk') return /\.(calls|content)$/.test(value.path);
  return value.kind === 'collection' || (value.kind === 'node' && ts.isArrayLiteralExpression(value.node));
}

function methodResult(trace: Tracer, receiver: Value, name: string, call: ts.CallExpression): Value[] {
  const fromCallback = (): Value[] =>
    call.arguments[0] ? trace.step(trace.shallow(call.arguments[0]), (it) => resultOf(trace, it)) : [];
  const isZod = receiver.kind === 'external' && receiver.module.startsWith('zod');
  if (name === 'then') return fromCallback();
  // Bound arguments shift the others, which no search takes into account.
  if (name === 'bind' && call.arguments.length > 1) return [receiver, UNKNOWN];
  if (name === 'finally' || name === 'bind' || (name === 'catch' && !isZod) || /^(mock[A-Z]|callsFake$)/.test(name))
    return [receiver];
  if ((name === 'call' || name === 'apply') && receiver.kind === 'node' && isFunction(receiver.node))
    return resultOf(trace, receiver);
  if (receiver === STRING || (receiver.kind === 'node' && ts.isStringLiteralLike(receiver.node))) {
    return name === 'split' ? [collection(() => [STRING])] : [STRING];
  }
  if (!isList(receiver)) return trace.step(memberOf(trace, receiver, name), (method) => resultOf(trace, method, call));
  if (name === 'run' && call.arguments[1])
    return trace.step(trace.shallow(call.arguments[1]), (it) => resultOf(trace, it));
  if (name === 'join') return [STRING];
  if (name === 'map') return [collection(fromCallback)];
  if (name === 'flatMap')
    return [collection(() => trace.step(fromCallback(), (it) => (isList(it) ? elementOf(trace, it) : [it])))];
  if (name === 'entries') return [collection(() => [pairsOf(trace, receiver)])];
  if (name === 'concat') return [receiver, ...call.arguments.flatMap((argument) => trace.shallow(argument))];
  if (name === 'values') return [collection(() => elementOf(trace, receiver))];
  if (GIVES_SAME_ELEMENTS.has(name)) return [receiver];
  if (GIVES_ELEMENT.has(name)) return elementOf(trace, receiver);
  // A record of functions, or a method that this tracer does not know.
  return receiver.kind === 'collection'
    ? trace.step(iterated(trace, receiver), (it) => resultOf(trace, it, call))
    : [UNKNOWN];
}

export function callValues(trace: Tracer, call: ts.CallExpression): Value[] {
  const specifier = loadedSpecifier(call);
  if (specifier) return [moduleValue(trace, specifier, call)];
  const callee = unwrap(call.expression);
  if (callee.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(callee) && callee.text === 'require'))
    return [COMPUTED];
  const [first] = call.arguments;
  // The helpers that compilers put around `require`.
  if (first && loadedSpecifier(first) && /import(Star|Default)|toESM|interopRequire/.test(callee.getText()))
    return trace.shallow(first);
  const name = accessedName(callee);
  if (name === undefined || !isAccess(callee))
    return trace.step(trace.shallow(call.expression), (value) => resultOf(trace, value, call));
  return trace.step(trace.shallow(callee.expression), (receiver) => methodResult(trace, receiver, name, call));
}
