import { ts } from 'ts-morph';
import { wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { methodName, propertyOf } from '../../src/syntax/nodes.js';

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
  repair(node): Repair | undefined {
    const isUpdate = (it: ts.Node): boolean =>
      ts.isObjectLiteralExpression(it) &&
      methodName(it.parent) === 'update' &&
      propertyOf(it, 'callback') !== undefined;
    const update = ts.findAncestor(node, isUpdate);
    if (!update) return undefined;
    const change: Change = [update, (file) => wrap(update, `${typedUpdate(file)}(`, ')')];
    return { at: update, message: 'update() no longer infers the arguments of its callback', ways: [[change]] };
  },
};
