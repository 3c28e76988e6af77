// A test double is whatever it is used as.
import { ts } from 'ts-morph';
import { isV1Specifier } from '../sdk/packages.js';
import { findV1Export } from '../sdk/v1-exports.js';
import { keyOf, methodName, propertyValue, stringOf } from '../syntax/nodes.js';
import { isTestPath, sourceOf } from '../syntax/source.js';
import { sdkExport, sdkStep } from './sdk-model.js';
import type { Tracer } from './tracer.js';
import { deferred, nodeValue, type Value } from './values.js';

const REGISTERS = /^(tool|prompt|resource|register(Tool|Prompt|Resource)|set(Request|Notification)Handler|callTool)$/;
const DOUBLED = /^(McpServer|Server|Client)(\.\w+)?$/;
export const MOCKS_MODULE = /^(mock|doMock|unstable_mockModule)$/;

/** The SDK class that `node` helps to fake, if it sits in the factory of a module mock. */
export function mockedClassAround(node: ts.Node): Value[] {
  const mock = ts.findAncestor(node, (it) => MOCKS_MODULE.test(methodName(it) ?? '')) as ts.CallExpression | undefined;
  const specifier = stringOf(mock?.arguments[0]);
  if (!specifier || !isV1Specifier(specifier)) return [];
  const name = ['McpServer', 'Server', 'Client'].find((it) => findV1Export(specifier, it));
  return name ? [sdkStep(sdkExport(specifier, name), '.prototype')] : [];
}

/** The server that a class of a test stands in for, if its instances go where one is expected or where a real one goes. */
export function serverDoubledBy(trace: Tracer, owner: ts.ClassLikeDeclaration): Value[] {
  if (
    !isTestPath(sourceOf(owner).path) ||
    owner.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
  )
    return [];
  const places = trace.uses(owner).flatMap(({ parent }) => (ts.isNewExpression(parent) ? trace.uses(parent) : []));
  const met = [
    ...mockedClassAround(owner),
    ...places.flatMap((use) => [...trace.expected(use), ...(ts.isExpression(use) ? trace.values(use) : [])]),
  ];
  return met.filter((value) => value.kind === 'sdk' && value.path === 'McpServer').slice(0, 1);
}

/** `tool`, `prompt` and `resource` are far more often keys of data, and a search from each would be slow. */
function mayBeFunction(trace: Tracer, value: ts.Node): boolean {
  const isData = (it: Value): boolean =>
    it.kind === 'primitive' ||
    it.kind === 'instance' ||
    it.kind === 'collection' ||
    ((it.kind === 'node' || it.kind === 'declared') && !ts.isFunctionLike(it.node) && !ts.isCallExpression(it.node));
  const values = ts.isObjectLiteralExpression(value)
    ? [nodeValue(value)]
    : trace.shallow(value).filter(({ kind }) => kind !== 'deferred');
  return values.length === 0 || !values.every(isData);
}

/** What of the SDK an object literal, a method or a mock function stands in for. */
export function doubledBy(trace: Tracer, node: ts.Node): Value[] {
  if (ts.isMethodDeclaration(node) && ts.isClassLike(node.parent)) {
    const name = keyOf(node.name) ?? '';
    return REGISTERS.test(name) ? trace.member(serverDoubledBy(trace, node.parent), name) : [];
  }
  const isLiteral = ts.isObjectLiteralExpression(node);
  if (
    isLiteral
      ? !node.properties.some((it) => REGISTERS.test(keyOf(it.name) ?? '') && mayBeFunction(trace, propertyValue(it)))
      : !/^(fn|stub|spy|fake)$/.test(methodName(node) ?? '')
  )
    return [];
  const isTest = isTestPath(sourceOf(node).path);
  const standsFor = (use: ts.Node): Value[] => {
    const isClassField = ts.isPropertyDeclaration(use.parent);
    if (isLiteral)
      return [
        ...trace.expected(use),
        ...mockedClassAround(use),
        ...(isTest && use !== node && ts.isExpression(use) ? trace.values(use) : []),
      ];
    return isClassField
      ? trace.member(mockedClassAround(use), keyOf((use.parent as ts.PropertyDeclaration).name) ?? '')
      : trace.expected(use);
  };
  return [
    deferred(() =>
      trace
        .uses(node)
        .flatMap(standsFor)
        .filter((value) => value.kind === 'sdk' && DOUBLED.test(value.path) && value.path.includes('.') !== isLiteral),
    ),
  ];
}
