import { ts } from 'ts-morph';
import { wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isFunction, propertyOf, propertyValue } from '../../src/syntax/nodes.js';
import { nodesOf, sdkCalls } from '../../src/trace/index.js';

function typedUpdate(file: FileContext): string {
  return file.helper('typedUpdate', (name) => {
    const [tool, schema, callback] = ['RegisteredTool', 'StandardSchemaWithJSON', 'ToolCallback'].map((it) =>
      file.imports.type(it, 'server'),
    );
    const update = file.freeName('ToolUpdate');
    return `type ${update} = Parameters<${tool}['update']>[0];

/** Types the arguments of the callback by the schema beside it. */
function ${name}<Schema extends ${schema} = ${schema}<Record<string, unknown>>>(
  update: Omit<${update}, 'paramsSchema' | 'callback'> & { paramsSchema?: Schema; callback: ${callback}<Schema> },
): ${update};
function ${name}(update: unknown): unknown {
  return update;
}`;
  });
}

export const updateCallbacks: Rule = {
  id: 'update-callbacks',
  summary: 'Keep the argument types of a callback in `update()`',
  details: 'v2 types them as `unknown`, whatever the schema. A small function in the file infers them again.',
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    const mayApply = source.isTypeScript && source.named('callback').length > 0;
    for (const { call } of mayApply ? sdkCalls(trace, source, 'update', 'RegisteredTool') : []) {
      const [update] = call.arguments;
      const callback = update && ts.isObjectLiteralExpression(update) ? propertyOf(update, 'callback') : undefined;
      const takesArguments =
        callback && nodesOf(trace.values(propertyValue(callback)), isFunction).some((fn) => fn.parameters.length > 0);
      if (update && takesArguments)
        yield {
          at: callback,
          message: 'update() no longer infers the arguments of its callback',
          fix: [wrap(update, `${typedUpdate(file)}(`, ')')],
        };
    }
  },
};
