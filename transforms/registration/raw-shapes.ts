import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import { originsOf } from '../../src/rule/origins.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { methodName, propertyOf } from '../../src/syntax/nodes.js';
import { isTestPath, type Source } from '../../src/syntax/source.js';
import { appMethodOf, kindsOf } from '../../src/trace/index.js';
import { bySource } from '../handlers/handlers.js';
import { configOf, type SchemaPlace, schemaPlacesOf } from '../zod/schema-places.js';
import { flavourOf, schemaWrapper } from '../zod/wrap.js';

const message = 'v2 takes a schema in place of a raw shape';

/** The methods whose calls a test records. It may hold their arguments against a snapshot, which we cannot rewrite. */
function watchedMethods({ documents }: Subproject): string[] {
  const tests = documents.filter(({ path }) => isTestPath(path));
  return ['registerTool', 'registerPrompt'].filter((name) =>
    tests.some(({ text }) => new RegExp(`\\b${name}(['"]|\\s*[:=]|\\.mock|\\)| as\\b)`).test(text)),
  );
}

function configPlacesBySource(subproject: Subproject): Map<Source, SchemaPlace[]> {
  const places = subproject
    .fact(schemaPlacesOf)
    .filter(({ call }) => /^(register|update)/.test(appMethodOf(subproject.trace, call) ?? methodName(call) ?? ''));
  return bySource(places, ({ call }) => call);
}

function wrapperOf(
  file: FileContext,
  at: ts.Node,
  place: SchemaPlace,
  mayBeAbsent = false,
): [string, string] | undefined {
  const { trace } = file;
  const { values, v1, call } = place;
  const isShape = v1 && methodName(call) === 'update' && !kindsOf(trace, values).has('schema');
  return schemaWrapper(file, at, { values, isPrompt: place.key === 'argsSchema', isShape, mayBeAbsent });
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
    const places = subproject.fact(configPlacesBySource).get(source) ?? [];
    const isWatched = (call: ts.CallExpression): boolean =>
      subproject.fact(watchedMethods).includes(methodName(call) ?? '');
    const isInline = (place: SchemaPlace): boolean => !place.isDistant;

    for (const place of places.filter(isInline)) {
      if (isWatched(place.call) && !flavourOf(file, place.values).adapter) continue;
      const wrapper = wrapperOf(file, place.node, place);
      if (!wrapper || file.isDropped(place.node)) continue;
      const isShorthand = ts.isShorthandPropertyAssignment(place.node.parent);
      yield {
        at: place.node,
        message,
        fix: [wrap(place.node, (isShorthand ? `${place.key}: ` : '') + wrapper[0], wrapper[1])],
      };
    }

    for (const call of new Set(places.filter((place) => !isInline(place)).map((place) => place.call))) {
      const config = configOf(call) as ts.Expression;
      const isOverridden = (key: string): boolean =>
        ts.isObjectLiteralExpression(config) && propertyOf(config, key) !== undefined;
      const distant = places.filter((place) => place.call === call && !isInline(place) && !isOverridden(place.key));
      // v2 still takes a raw zod 4 shape at registration, but not one that is typed as any shape.
      const needy = distant.filter(
        (place) =>
          flavourOf(file, place.values).adapter ||
          methodName(call) === 'update' ||
          (place.node === config && !isWatched(call) && wrapperOf(file, call, place)),
      );
      const byKey = new Map(needy.map((place) => [place.key, place]));
      if (byKey.size === 0) continue;
      const spread = ts.isObjectLiteralExpression(config)
        ? config.properties.findLast(ts.isSpreadAssignment)?.expression
        : config;
      const owner = spread ?? config;
      const isRepeatable = !/[(]/.test(owner.getText());
      const name = isRepeatable ? owner : file.freeName('config', call);
      const gap = layout.gapBefore(
        isRepeatable && ts.isObjectLiteralExpression(config) ? config.properties.at(-1) : undefined,
      );
      const overrides = [...byKey.values()].flatMap((place, index) => {
        const lacksKey = (it: ts.Node): boolean => ts.isObjectLiteralExpression(it) && !propertyOf(it, place.key);
        const [open = '', close = ''] = wrapperOf(file, call, place, originsOf(file.trace, owner).some(lacksKey)) ?? [];
        return [index > 0 ? `,${gap}` : '', `${place.key}: ${open}`, name, `.${place.key}${close}`];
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
