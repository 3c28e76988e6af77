// Reads a `vi.mock` or `jest.mock` of a v1 module.
import { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import { isSdkSpecifier, isV1Specifier } from '../../src/sdk/packages.js';
import {
  type FunctionNode,
  isFunction,
  loadedSpecifier,
  methodName,
  receiverOf,
  returnedBy,
  unwrap,
} from '../../src/syntax/nodes.js';
import { declarationsOf } from '../../src/syntax/scope.js';
import { MOCKS_MODULE } from '../../src/trace/index.js';

export interface ModuleMock {
  statement: ts.ExpressionStatement;
  call: ts.CallExpression;
  specifier: ts.LiteralLikeNode;
  /** `vi` or `jest`, as the file calls it. */
  runner: string;
  isVitest: boolean;
  /** Absent where the runner mocks every export itself. */
  factory?: FunctionNode;
  /** What the factory returns. */
  exports?: ts.ObjectLiteralExpression;
}

export function moduleMocksIn({ source }: FileContext): ModuleMock[] {
  const mocks = source.sdkStrings.flatMap((specifier): ModuleMock[] => {
    const argument = loadedSpecifier(specifier.parent) ? specifier.parent : specifier;
    const call = argument.parent;
    if (!isSdkSpecifier(specifier.text) || !ts.isCallExpression(call) || call.arguments[0] !== argument) return [];
    if (!MOCKS_MODULE.test(methodName(call) ?? '') || !ts.isExpressionStatement(call.parent)) return [];
    const [, second] = call.arguments;
    const factory = second && isFunction(second) ? second : undefined;
    const [returned, another] = factory ? returnedBy(factory).map(unwrap) : [];
    const exports = returned && !another && ts.isObjectLiteralExpression(returned) ? returned : undefined;
    if (second && !exports) return [];
    const runner = receiverOf(call)?.getText() ?? '';
    return [{ statement: call.parent, call, specifier, runner, isVitest: !/jest/.test(runner), factory, exports }];
  });
  // The official codemod leaves several mocks of one v2 package, of which only the last counts.
  const isRepeated = (mock: ModuleMock): boolean =>
    mocks.some(
      (it) =>
        it !== mock &&
        it.specifier.text === mock.specifier.text &&
        it.statement.parent === mock.statement.parent &&
        methodName(it.call) === 'mock',
    );
  return mocks.filter((mock) => isV1Specifier(mock.specifier.text) || isRepeated(mock));
}

/** Whether a property of a mock spreads the real module. */
export function spreadsOriginal(
  { factory }: ModuleMock,
  property: ts.Node,
): property is ts.SpreadAssignment & { brand?: never } {
  if (!ts.isSpreadAssignment(property)) return false;
  const node = unwrap(property.expression);
  const [declaration] = ts.isIdentifier(node) ? declarationsOf(node) : [];
  const text = (declaration ?? node).getText();
  const loader = factory?.parameters[0]?.name.getText();
  return /\b(import|require)Actual\b/.test(text) || (loader !== undefined && text.includes(loader));
}
