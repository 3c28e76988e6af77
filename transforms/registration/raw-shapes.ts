import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/core/edits.js';
import type { Report, Rule } from '../../src/core/rule.js';
import { sourceOf } from '../../src/core/source.js';
import { methodName, propertyOf, receiverOf } from '../../src/core/syntax.js';
import { kindsOf } from '../../src/sdk/argument-kinds.js';
import { slotsOf } from '../../src/zod/decision.js';
import { configOf, type Slot } from '../../src/zod/slots.js';
import { flavourOf, schemaWrapper } from '../../src/zod/wrap.js';

const message = 'v2 takes a schema in place of a raw shape';

const isPrompt = ({ key }: Slot): boolean => key === 'argsSchema';

export const rawShapes: Rule = {
  id: 'raw-shapes',
  summary: 'Give `registerTool()`, `registerPrompt()` and `update()` a schema, not a raw shape',
  details: `Raw shapes are deprecated, throw with zod 3 and break \`tools/list\` after \`update()\`. They become \`z.object(…)\`, or
go through the adapter where zod 3 stays. A config that is written elsewhere stays as it is for its other readers.`,
  trigger: /\.register(Tool|Prompt)\b|\bparamsSchema\b/,
  *check(file): Iterable<Report> {
    const { trace, source, layout, unit } = file;
    const slots = unit
      .fact(slotsOf)
      .filter(({ call }) => sourceOf(call) === source && /^(register|update)/.test(methodName(call) ?? ''));
    const isInline = (slot: Slot): boolean => !slot.isDistant;
    const use = (slot: Slot): Parameters<typeof schemaWrapper>[2] => ({
      values: slot.values,
      isPrompt: isPrompt(slot),
      isShape: slot.v1 && methodName(slot.call) === 'update' && !kindsOf(trace, slot.values).has('schema'),
    });

    for (const slot of slots.filter(isInline)) {
      const wrapper = schemaWrapper(file, slot.node, use(slot));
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
          (slot.node === config && schemaWrapper(file, call, use(slot))),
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
        const [open = '', close = ''] = schemaWrapper(file, receiverOf(call) ?? call, use(slot)) ?? [];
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
