import { ts } from 'ts-morph';
import { type Edit, join, type Part, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { callOf, descendants, isFunction, keyOf, methodName, numberOf, parametersOf } from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { findSdk, serverDoubledBy, type Value } from '../../src/trace/index.js';
import { REGISTER_METHODS } from '../registration/servers.js';
import { hasV1Registrations, type Place, placeAt, placesOf, v2Place } from './recorded-arguments.js';

const message = 'This fake server needs the methods that the migrated code calls';
const METHOD = /^McpServer\.(tool|prompt|resource)$/;
type Slot = ts.BindingElement | ts.ParameterDeclaration | ts.OmittedExpression;

const methodIn = (values: Value[], suffix = ''): string | undefined =>
  findSdk(values, new RegExp(METHOD.source.replace('$', `${suffix}$`)))?.path.match(/\.(\w+)/)?.[1];

function isCalled({ trace }: FileContext, nodes: ts.Node[]): boolean {
  return nodes.flatMap(trace.uses).some((use) => callOf(use) !== undefined);
}

/** Rewrites a pattern or a list of parameters that takes the arguments apart. */
function reordered(file: FileContext, method: string, slots: readonly Slot[], isParameters: boolean): Edit | undefined {
  const { layout, subproject } = file;
  if (slots.length < 2 || slots.some((slot) => !ts.isOmittedExpression(slot) && slot.dotDotDotToken)) return undefined;
  const whole = isParameters ? placesOf(subproject, method, slots.length) : undefined;
  const named = slots.flatMap((slot, index) => {
    if (ts.isOmittedExpression(slot)) return [];
    const references = ts.isIdentifier(slot.name) ? referencesTo(slot) : [slot];
    const place =
      whole?.[index] ?? placeAt(subproject, method, index, ts.isIdentifier(slot.name) && isCalled(file, references));
    return place && (references.length > 0 || v2Place(method, place).keys.length === 0)
      ? { slot, ...v2Place(method, place) }
      : [];
  });
  const nest = (keys: string[], inner: Part): Part[] =>
    keys.length > 1
      ? [`${keys[0]}: `, ...layout.braces(...nest(keys.slice(1), inner))]
      : typeof inner !== 'string' && 'kind' in inner && keyOf(inner) === keys[0]
        ? [inner]
        : [`${keys[0]}: `, inner];
  const isTyped = named.some(({ slot }) => ts.isParameter(slot) && slot.type);
  const parts = Array.from({ length: Math.max(0, ...named.map(({ index }) => index)) + 1 }, (_, index): Part[] => {
    const here = named.filter((it) => it.index === index);
    if (here.length === 0) return isParameters ? [`_config${isTyped ? ': unknown' : ''}`] : [];
    if (here[0]?.keys.length === 0) return [here[0].slot];
    const pattern = layout.braces(
      ...join(
        here.map(({ slot, keys }) => nest(keys, slot.name)),
        ', ',
      ),
    );
    const types = here.map(({ slot, keys }) => nest(keys, (slot as ts.ParameterDeclaration).type ?? 'unknown'));
    return isTyped ? [...pattern, ': ', ...layout.braces(...join(types, '; '))] : pattern;
  });
  const [first, last] = [slots[0] as Slot, slots.at(-1) as Slot];
  const span = { start: first.getStart(), end: last.end };
  const kept = layout.keptComments(span);
  return replace(span, kept, ...join(parts, ', '));
}

function indexed(file: FileContext, access: ts.ElementAccessExpression): Edit | undefined {
  const written = numberOf(access.argumentExpression);
  const [, method, index] =
    (written !== undefined &&
      findSdk(file.trace.values(access), /^McpServer\.(tool|prompt|resource)#args\[\d\]$/)?.path.match(
        /\.(\w+)#args\[(\d)/,
      )) ||
    [];
  if (!method || written === undefined || Number(index) === 0) return undefined;
  const place: Place | undefined = placeAt(file.subproject, method, Number(index), isCalled(file, [access]));
  const to = place && v2Place(method, place);
  // A rest parameter starts further on.
  return (
    to &&
    replace(
      { start: access.argumentExpression.getStart(), end: access.end },
      `${to.index - Number(index) + written}]${to.keys.map((key) => `.${key}`).join(file.typed('!'))}`,
    )
  );
}

function* fakedMethods(file: FileContext): Iterable<Report> {
  const { source, trace } = file;
  for (const [name, method] of Object.entries(REGISTER_METHODS)) {
    for (const node of source.named(name)) {
      const member = node.parent as ts.NamedDeclaration;
      const owner = member.parent;
      const isSpy =
        ts.isCallExpression(node.parent) &&
        node.parent.arguments[1] === node &&
        trace.sdk(node.parent, `McpServer.${name}`);
      if (isSpy) yield { at: node, message, fix: [replace(node, file.layout.string(method))] };
      if (member.name !== node || !(ts.isObjectLiteralExpression(owner) || ts.isClassLike(owner))) continue;
      const values = ts.isClassLike(owner) ? serverDoubledBy(trace, owner) : trace.values(owner);
      if (!findSdk(values, 'McpServer')?.v1) continue;
      const siblings: readonly ts.NamedDeclaration[] = ts.isClassLike(owner) ? owner.members : owner.properties;
      const at = node;
      if (!siblings.some((it) => keyOf(it.name) === method))
        yield {
          at,
          message,
          fix: [replace(node, ts.isShorthandPropertyAssignment(member) ? `${method}: ${name}` : method)],
        };
    }
  }
}

export const fakeServers: Rule = {
  id: 'fake-servers',
  summary: 'Update fakes of `McpServer`, and what tests read from their calls',
  details: `An object counts as a fake if it is passed where a server is expected. Its methods are renamed, and patterns, indexes and
parameters that take the recorded arguments apart follow the config object.`,
  triggerInTests:
    /\b(tool|prompt|resource)\s*[:(]|\.(prompt|resource)[.)]|['"](tool|prompt|resource)['"]\)|\.mock\.(calls|lastCall)/,
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    yield* fakedMethods(file);
    if (!file.isTest || !hasV1Registrations(file.subproject)) return;
    const isCandidate = (node: ts.Node): node is ts.Node =>
      ts.isArrayBindingPattern(node) ||
      ts.isElementAccessExpression(node) ||
      (isFunction(node) && node.parameters.length > 1);
    for (const node of descendants(source.tree, isCandidate)) {
      let edit: Edit | undefined;
      if (ts.isElementAccessExpression(node)) edit = indexed(file, node);
      else if (ts.isArrayBindingPattern(node)) {
        const method =
          node.elements.length > 1
            ? methodIn(trace.expand(trace.member(trace.declaration(node.parent), '1')), '#args\\[1\\]')
            : undefined;
        edit = method ? reordered(file, method, node.elements, false) : undefined;
      } else if (isFunction(node) && !/^(test|it|describe|each)$/.test(methodName(node.parent) ?? '')) {
        const method = methodIn(trace.expected(node));
        edit = method ? reordered(file, method, parametersOf(node), true) : undefined;
      }
      if (edit) yield { at: node, message, fix: [edit] };
    }
  },
};
