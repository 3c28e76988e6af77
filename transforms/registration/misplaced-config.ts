import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { propertyOf } from '../../src/syntax/nodes.js';
import { kindsOf, sdkCalls } from '../../src/trace/index.js';
import { schemaWrapper } from '../zod/wrap.js';

export const misplacedConfig: Rule = {
  id: 'misplaced-config',
  summary: 'Put back what the official codemod filed under the wrong key',
  details: `The official codemod goes by position, so a description from a constant or a set of annotations can end up as
\`inputSchema\`, and the real shape as \`annotations\`.`,
  *check(file): Iterable<Report> {
    const { trace, source } = file;
    for (const [method, schemaKey] of [
      ['registerTool', 'inputSchema'],
      ['registerPrompt', 'argsSchema'],
    ] as const) {
      for (const { call, v1 } of sdkCalls(trace, source, method, 'McpServer')) {
        const config = call.arguments[1];
        if (v1 || !config || !ts.isObjectLiteralExpression(config)) continue;
        const [schema, annotations] = [propertyOf(config, schemaKey), propertyOf(config, 'annotations')];
        if (!schema || !ts.isPropertyAssignment(schema)) continue;
        const { initializer } = schema;
        // It also puts `z.object()` around annotations that are written in place.
        const inner =
          ts.isCallExpression(initializer) && /\.object$/.test(initializer.expression.getText())
            ? initializer.arguments[0]
            : undefined;
        const kinds = kindsOf(trace, trace.shallow(inner ?? initializer));
        const key =
          kinds.size > 1
            ? undefined
            : kinds.has('text')
              ? 'description'
              : kinds.has('annotations')
                ? 'annotations'
                : undefined;
        if (!key || propertyOf(config, key)) continue;
        const fix: Edit[] = [replace(schema.name, key), ...(inner ? [replace(initializer, inner)] : [])];
        const shape = annotations && ts.isPropertyAssignment(annotations) ? annotations : undefined;
        const values = shape ? trace.shallow(shape.initializer) : [];
        if (shape && kindsOf(trace, values).has('shape')) {
          const [open = '', close = ''] = schemaWrapper(file, call, { values, isPrompt: false, isShape: true }) ?? [];
          fix.push(replace(shape.name, schemaKey), wrap(shape.initializer, open, close));
        }
        yield { at: schema, message: `This is the ${key}, not a schema`, fix };
      }
    }
  },
};
