import { ts } from 'ts-morph';
import { expectedCalls } from '../../src/analysis/expected-calls.js';
import type { FileContext } from '../../src/core/file-context.js';
import type { Report, Rule } from '../../src/core/rule.js';
import { isFunction, isUndefined } from '../../src/core/syntax.js';
import { kindsOf } from '../../src/sdk/argument-kinds.js';
import { findSdk } from '../../src/trace/values.js';

const message = 'callTool() takes no result schema, and its options come second';

function dropSchema({ layout }: FileContext, list: readonly ts.Expression[]): Report {
  const schema = list[1] as ts.Expression;
  return { at: schema, message, fix: [layout.removeItem(schema, list)] };
}

export const callTool: Rule = {
  id: 'call-tool',
  summary: 'Drop the result schema of `callTool()`',
  details: 'If the schema, or an `undefined` in its place, stayed, v2 would ignore the options without a word.',
  trigger: /\bcallTool\b/,
  *check(file): Iterable<Report> {
    const { source, trace, unit } = file;
    for (const call of source.methodCalls('callTool')) {
      const [, second, third] = call.arguments;
      if (!second || call.arguments.length > 3 || call.arguments.some(ts.isSpreadElement)) continue;
      const callees = trace.values(call.expression);
      const callee = findSdk(callees, 'Client.callTool');
      const isSdkSchema = trace.sdk(second, /^typeof \w*CallToolResultSchema$/) !== undefined;
      const isSchema = (): boolean => kindsOf(trace, trace.shallow(second)).has('schema');
      if (
        callee
          ? callee.v1 || third || isSchema()
          : isSdkSchema && !callees.some((it) => it.kind === 'node' && isFunction(it.node))
      )
        yield dropSchema(file, call.arguments);
      else if (third && isUndefined(second) && callees.every(({ kind }) => kind === 'unknown')) {
        const advice = 'If it is a Client, take out the second argument.';
        yield {
          at: call.expression,
          message: 'The receiver of this .callTool() cannot be traced',
          advice,
          notice: !unit.project.isInUse(source.path),
        };
      }
    }
    for (const { list, callee } of expectedCalls(file, 'Client', ['callTool']))
      if (callee.v1 && list.length > 1) yield dropSchema(file, list);
  },
};
