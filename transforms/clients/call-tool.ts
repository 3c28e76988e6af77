import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isFunction, isUndefined, methodName, numberOf, receiverOf } from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { asSdk, findSdk, kindsOf, NO_BINDINGS, type Tracer, type Value } from '../../src/trace/index.js';
import { usesV1 } from '../errors/requests.js';
import { expectedCalls } from '../tests/expected-calls.js';

const message = 'callTool() takes no result schema, and its options come second';

function dropSchema({ layout }: FileContext, list: readonly ts.Expression[]): Report {
  const schema = list[1] as ts.Expression;
  return { at: schema, message, fix: [layout.removeItem(schema, list)] };
}

function isClient(trace: Tracer, value: Value): boolean {
  return asSdk(trace, value).some(({ path, v1 }) => v1 && path === 'Client');
}

/** An override takes the arguments of v2, like the method that it stands for. */
function override(file: FileContext, method: ts.MethodDeclaration): Report | undefined {
  const [first, schema] = method.parameters;
  const refusal = {
    at: method.name,
    message: 'This override uses the result schema of callTool(), an argument that v2 no longer has',
    advice: 'Use that argument for nothing but the call of super.callTool(), and run again.',
    blocks: true,
  };
  if (first?.dotDotDotToken) {
    const indexes = referencesTo(first).flatMap(({ parent }) =>
      ts.isElementAccessExpression(parent) ? parent.argumentExpression : [],
    );
    if (!ts.isIdentifier(first.name) || indexes.some((it) => numberOf(it) === 1)) return refusal;
    const fix = indexes.filter((it) => numberOf(it) === 2).map((it) => replace(it, '1'));
    return fix.length > 0 ? { at: method.name, message, fix } : undefined;
  }
  if (!schema || schema.dotDotDotToken) return undefined;
  const isPassedOn = (use: ts.Node): boolean =>
    methodName(use.parent) === 'callTool' && (use.parent as ts.CallExpression).arguments[1] === use;
  return referencesTo(schema).every(isPassedOn)
    ? { at: schema, message, fix: [file.layout.removeItem(schema, method.parameters)] }
    : refusal;
}

function* declarations(file: FileContext): Iterable<Report> {
  const { source, trace } = file;
  for (const { parent } of source.named('callTool')) {
    if (
      ts.isMethodDeclaration(parent) &&
      ts.isClassLike(parent.parent) &&
      isClient(trace, { kind: 'instance', node: parent.parent, bindings: NO_BINDINGS })
    ) {
      const report = override(file, parent);
      if (report) yield report;
    }
    const method = ts.isLiteralTypeNode(parent) ? parent.parent : undefined;
    const picked = method?.parent.parent;
    const isOptions =
      picked &&
      ts.isIndexedAccessTypeNode(picked) &&
      picked.indexType.getText() === '2' &&
      picked.getText().startsWith('Parameters<');
    if (method && isOptions && findSdk(trace.type(method), 'Client.callTool')?.v1)
      yield { at: picked, message, fix: [replace(picked.indexType, '1')] };
  }
}

export const callTool: Rule = {
  id: 'call-tool',
  summary: 'Drop the result schema of `callTool()`',
  details: 'If the schema, or an `undefined` in its place, stayed, v2 would ignore the options without a word.',
  trigger: /\bcallTool\b/,
  *check(file): Iterable<Report> {
    const { source, trace, subproject } = file;
    yield* declarations(file);
    for (const call of source.methodCalls('callTool')) {
      const [, second, third] = call.arguments;
      if (!second || call.arguments.length > 3 || call.arguments.some(ts.isSpreadElement)) continue;
      const callees = trace.values(call.expression);
      const isOverridden = trace.values(receiverOf(call) as ts.Node).some((it) => isClient(trace, it));
      const callee = isOverridden ? { v1: true } : findSdk(callees, 'Client.callTool');
      const isSdkSchema = trace.sdk(second, /^typeof \w*CallToolResultSchema$/) !== undefined;
      const isSchema = (): boolean => kindsOf(trace, trace.shallow(second)).has('schema');
      if (
        callee
          ? callee.v1 || third || isSchema()
          : isSdkSchema && !callees.some((it) => it.kind === 'node' && isFunction(it.node))
      )
        yield dropSchema(file, call.arguments);
      else if (
        third &&
        isUndefined(second) &&
        callees.every(({ kind }) => kind === 'unknown') &&
        subproject.sharedFact(usesV1)
      ) {
        const advice =
          'If it is a Client, give it that type, or pass CallToolResultSchema in place of undefined, and run again.';
        yield {
          at: call.expression,
          message: 'This may be the callTool() of an MCP Client, and if it is, v2 would ignore these options',
          advice,
          blocks: true,
        };
      }
    }
    for (const { list, callee } of expectedCalls(file, 'Client', ['callTool']))
      if (callee.v1 && list.length > 1) yield dropSchema(file, list);
  },
};
