import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { methodName, propertyOf } from '../../src/syntax/nodes.js';
import { isTestPath, type Source } from '../../src/syntax/source.js';
import { kindsOf } from '../../src/trace/index.js';
import { bySource } from '../handlers/handlers.js';
import { slotsOf } from '../zod/decision.js';
import { configOf, type Slot } from '../zod/slots.js';
import { flavourOf, schemaWrapper } from '../zod/wrap.js';

const message = 'v2 takes a schema in place of a raw shape';

/** The methods whose calls a test records. It may hold their arguments against a snapshot, which we cannot rewrite. */
function watchedMethods({ documents }: Subproject): string[] {
  const tests = documents.filter(({ path }) => isTestPath(path));
  return ['registerTool', 'registerPrompt'].filter((name) =>
    tests.some(({ text }) => new RegExp(`\\b${name}(['"]|\\s*[:=]|\\.mock|\\)| as\\b)`).test(text)),
  );
}

function configSlotsBySource(subproject: Subproject): Map<Source, Slot[]> {
  const slots = subproject.fact(slotsOf).filter(({ call }) => /^(register|update)/.test(methodName(call) ?? ''));
  return bySource(slots, ({ call }) => call);
}

function wrapperOf(file: FileContext, place: ts.Node, slot: Slot): [string, string] | undefined {
  const { trace } = file;
  const { values, v1, call } = slot;
  const isShape = v1 && methodName(call) === 'update' && !kindsOf(trace, values).has('schema');
  return schemaWrapper(file, place, { values, isPrompt: slot.key === 'argsSchema', isShape });
}

export const rawShapes: Rule = {
  id: 'raw-shapes',
  summary: 'Give `registerTool()`, `registerPrompt()` and `update()` a schema, not a raw shape',
  details: `Raw shapes are deprecated, throw with zod 3 and break \`tools/list\` after \`update()\`. They become \`z.object(…)\`, or
go through the adapter where zod 3 stays. A config that is written elsewhere stays as it is for its other readers, and so
does a zod 4 shape that a test records.`,
  trigger: /\.register(Tool|Prompt)\b|\bparamsSchema\b/,
  after: ['misplaced-config', 'register-methods'],
  *check(file): Iterable<Report> {
    const { source, layout, subproject } = file;
    const slots = subproject.fact(configSlotsBySource).get(source) ?? [];
    const isInline = (slot: Slot): boolean => !slot.isDistant;

    for (const slot of slots.filter(isInline)) {
      if (
        subproject.fact(watchedMethods).includes(methodName(slot.call) ?? '') &&
        !flavourOf(file, slot.values).adapter
      )
        continue;
      const wrapper = wrapperOf(file, slot.node, slot);
      if (!wrapper || file.isDropped(slot.node)) continue;
      const isShorthand = ts.isShorthandPropertyAssignment(slot.node.parent);
      yield {
        at: slot.node,
        message,
        fix: [wrap(slot.node, (isShorthand ? `${slot.key}: ` : '') + wrapper[0], wrapper[1])],
      };
    }

    for (const call of new Set(slots.filter((slot) => !isInline(slot)).map((slot) => slot.call))) {
      const config = configOf(call) as ts.Expression;
      const isOverridden = (key: string): boolean =>
        ts.isObjectLiteralExpression(config) && propertyOf(config, key) !== undefined;
      const distant = slots.filter((slot) => slot.call === call && !isInline(slot) && !isOverridden(slot.key));
      // v2 still takes a raw zod 4 shape at registration, but not one that is typed as any shape.
      const needy = distant.filter(
        (slot) =>
          flavourOf(file, slot.values).adapter ||
          methodName(call) === 'update' ||
          (slot.node === config && wrapperOf(file, call, slot)),
      );
      const byKey = new Map(needy.map((slot) => [slot.key, slot]));
      if (byKey.size === 0) continue;
      const spread = ts.isObjectLiteralExpression(config)
        ? config.properties.findLast(ts.isSpreadAssignment)?.expression
        : config;
      const owner = spread ?? config;
      const isRepeatable = !/[(]/.test(owner.getText());
      const name = isRepeatable ? owner : file.freeName('config', call);
      const overrides = [...byKey.values()].flatMap((slot, index) => {
        const [open = '', close = ''] = wrapperOf(file, call, slot) ?? [];
        return [index > 0 ? ', ' : '', `${slot.key}: ${open}`, name, `.${slot.key}${close}`];
      });
      const copy = layout.braces('...', name, ', ', ...overrides);
      if (!isRepeatable)
        yield { at: config, message, fix: [replace(config, `((${name}) => (`, ...copy, '))(', config, ')')] };
      else
        yield {
          at: config,
          message,
          fix: [
            ts.isObjectLiteralExpression(config)
              ? layout.appendProperties(config, overrides)
              : replace(config, ...copy),
          ],
        };
    }
  },
};
