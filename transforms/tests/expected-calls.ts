import type { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import { receiverOf } from '../../src/syntax/nodes.js';
import type { SdkValue } from '../../src/trace/index.js';

export interface ExpectedCall {
  matcher: ts.CallExpression;
  callee: SdkValue;
  /** The arguments that the test expects. */
  list: readonly ts.Expression[];
}

const MATCHERS = [
  'toHaveBeenCalledWith',
  'toHaveBeenLastCalledWith',
  'toHaveBeenNthCalledWith',
  'toHaveBeenCalledExactlyOnceWith',
  'toBeCalledWith',
];

/** Each `expect(method).toHaveBeenCalledWith(…)` about a method of the SDK or a fake of it. */
export function expectedCalls({ source, trace }: FileContext, owner: string, methods: string[]): ExpectedCall[] {
  if (!methods.some((method) => source.named(method).length > 0)) return [];
  const path = new RegExp(`^${owner}\\.(${methods.join('|')})$`);
  return MATCHERS.flatMap((name) =>
    source.methodCalls(name).flatMap((matcher) => {
      const receiver = receiverOf(matcher) as ts.Node & { expression?: ts.Node };
      const expectation = ('arguments' in receiver ? receiver : receiver.expression) as
        | Partial<ts.CallExpression>
        | undefined;
      const subject = expectation?.arguments?.[0];
      const callee = subject && trace.sdk(subject, path);
      return callee ? { matcher, callee, list: matcher.arguments.slice(name.includes('Nth') ? 1 : 0) } : [];
    }),
  );
}
