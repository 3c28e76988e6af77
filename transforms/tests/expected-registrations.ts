import { ts } from 'ts-morph';
import { type Edit, join, type Part, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { descendants, keyOf, methodName, propertyValue } from '../../src/syntax/nodes.js';
import { kindsOf } from '../../src/trace/index.js';
import { zodPlan } from '../zod/decision.js';
import { schemaPlacesOf } from '../zod/schema-places.js';
import { type ExpectedCall, expectedCalls } from './expected-calls.js';
import { type Place, placesOf, v2Place } from './recorded-arguments.js';

const message = 'The test expects the arguments of v1';
const SCHEMA_KEYS = ['inputSchema', 'outputSchema', 'argsSchema'];
const MATCHES_ANY_OBJECT = /^expect\.(anything\(\)|any\(Object\))$/;

/** The keys of a config under which the project passed a raw shape, which now has the adapter around it. */
function wrappedKeys(subproject: Subproject): string[] {
  const slots = subproject
    .fact(schemaPlacesOf)
    .filter(({ call, v1 }) => v1 && /^register/.test(methodName(call) ?? ''));
  if (subproject.fact(zodPlan).decision?.action !== 'adapt') return [];
  return slots
    .filter((place) => !place.isDistant && [...kindsOf(subproject.trace, place.values)].join() === 'shape')
    .map(({ key }) => key);
}

function schemaMatcher({ layout }: FileContext, shape: ts.Node): Part[] {
  return MATCHES_ANY_OBJECT.test(shape.getText())
    ? [shape]
    : ['expect.objectContaining(', ...layout.braces('shape: ', shape), ')'];
}

function gathered(file: FileContext, { callee, list }: ExpectedCall): Edit | undefined {
  const method = callee.path.replace('McpServer.', '');
  const isText = (node: ts.Node): boolean =>
    kindsOf(file.trace, file.trace.shallow(node)).has('text') || /^expect\.(any\(String|string)/.test(node.getText());
  const fits = (places: Place[]): boolean =>
    method === 'resource' ||
    list.length < 3 ||
    (places[1] === 'description') === isText(list[1] as ts.Node) ||
    /anything/.test((list[1] as ts.Node).getText());
  const places = placesOf(file.subproject, method, list.length, fits);
  if (!places || places.includes('metadata')) return undefined;
  const inConfig = list.flatMap((node, index) =>
    v2Place(method, places[index] as Place).keys.length > 0 ? { node, ...v2Place(method, places[index] as Place) } : [],
  );
  const [first, last] = [inConfig[0], inConfig.at(-1)];
  const gap = file.layout.gapBefore(list.at(-1) as ts.Node);
  if (!first || !last) return wrap(list.at(-1) as ts.Node, `{},${gap}`, '');
  const span = { start: first.node.getStart(), end: last.node.end };
  const properties = inConfig.map(({ node, keys }) => [
    `${keys[0]}: `,
    ...(keys.length > 1 ? schemaMatcher(file, node) : [node]),
  ]);
  const between = inConfig
    .slice(1)
    .map(({ node }, index) =>
      file.layout.keptComments({ start: (inConfig[index] as typeof first).node.end, end: node.getStart() }),
    );
  return replace(span, ...between, ...file.layout.braces(...join(properties, ', ')));
}

export const expectedRegistrations: Rule = {
  id: 'expected-registrations',
  summary: 'Update what tests expect of a registration',
  details:
    'The expected arguments of `.tool()` become a config. Where a test looked at a raw zod 3 shape, it now looks at the `shape` of the schema.',
  triggerInTests:
    /\b(tool|prompt|resource|register(Tool|Prompt))\b[\s\S]{0,40}CalledWith|\.(input|output|args)Schema\b/,
  *check(file): Iterable<Report> {
    const { source, trace, subproject } = file;
    if (!file.isTest) return;
    for (const expected of expectedCalls(file, 'McpServer', ['tool', 'prompt', 'resource'])) {
      const edit = gathered(file, expected);
      if (edit) yield { at: expected.matcher.expression, message, fix: [edit] };
    }
    const keys = SCHEMA_KEYS.filter(
      (key) => source.named(key).length > 0 && subproject.fact(wrappedKeys).includes(key),
    );
    for (const {
      list: [, config],
    } of keys.length > 0 ? expectedCalls(file, 'McpServer', ['registerTool', 'registerPrompt']) : []) {
      const properties = config
        ? descendants(config, ts.isPropertyAssignment).filter((it) => keys.includes(keyOf(it.name) ?? ''))
        : [];
      for (const value of properties
        .map(propertyValue)
        .filter((it) => !MATCHES_ANY_OBJECT.test(it.getText()) && it.getText() !== 'undefined')) {
        yield { at: value, message, fix: [replace(value, ...schemaMatcher(file, value))] };
      }
    }
    for (const access of keys.flatMap((key) => source.accesses(key))) {
      if (!trace.sdk(access, /^McpServer\.register(Tool|Prompt)#args\[1\]\.\w+$/)?.v1) continue;
      if (!/^expect\(.*\)\.(not\.)?toBe(Un)?[dD]efined$/s.test(access.parent.parent.getText()))
        yield { at: access, message, fix: [wrap(access, '', '.shape')] };
    }
  },
};
