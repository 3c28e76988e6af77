import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import { METHODS } from '../../src/sdk/protocol.js';
import { v1ExportsOf } from '../../src/sdk/v1-exports.js';
import { keyOf, methodName } from '../../src/syntax/nodes.js';
import { destinationOf, lacking } from '../imports/destinations.js';
import { fakedSchemaKeys } from './faked-schemas.js';
import { merged, renames, type Share } from './merged-mock.js';
import { type ModuleMock, moduleMocksIn, spreadsOriginal } from './mock-factories.js';

const message = 'v2 has one package in place of several modules, so their mocks become one';

const isNamedIn = ({ subproject }: FileContext, name: string): boolean =>
  subproject.sources.some((source) => source.named(name).length > 0);

function sharesOf(file: FileContext, mock: ModuleMock): Share[] {
  const { specifier, exports, factory } = mock;
  const shares = new Map<string, Share>();
  const shareFor = (from: string): Share =>
    shares.get(from) ?? (shares.set(from, { mock, from, properties: [], automatic: [] }).get(from) as Share);
  const values = v1ExportsOf(specifier.text).filter(({ isType, name }) => !isType && !(name in METHODS));
  const used = values
    .filter(({ name }) => isNamedIn(file, name))
    .flatMap(({ name }) => destinationOf(file, specifier.text, name) ?? []);
  const main = isV1Specifier(specifier.text)
    ? (used.find(({ from }) => !from.endsWith('/core')) ?? used[0])?.from
    : specifier.text;
  if (!exports) for (const { from, name } of used) shareFor(from).automatic.push(name);
  for (const property of exports?.properties ?? []) {
    const key = keyOf(property.name) ?? '';
    // Handlers are set by name now, so nothing reads a fake of such a schema.
    if (key in METHODS || key === '__esModule' || spreadsOriginal(mock, property)) continue;
    const from =
      (factory?.body && ts.isBlock(factory.body) ? undefined : destinationOf(file, specifier.text, key)?.from) ?? main;
    if (from) shareFor(from).properties.push(property);
  }
  return [...shares.values()];
}

/** One mock that already keeps the rest of its module real needs only the new names. */
function standsAsItIs([share, another]: Share[], all: Share[]): boolean {
  const { mock } = share as Share;
  return (
    !another &&
    all.filter((it) => it.mock === mock).length === 1 &&
    (mock.exports?.properties.some((it) => spreadsOriginal(mock, it)) ?? false)
  );
}

export const moduleMocks: Rule = {
  id: 'module-mocks',
  summary: 'Merge `vi.mock` and `jest.mock` of v1 modules',
  details: `Two mocks of one v2 package would undo each other, and one would hide the exports of all the other v1 modules. They become one
mock on top of the real package.`,
  *check(file): Iterable<Report> {
    const { layout, source } = file;
    const mocks = moduleMocksIn(file);
    const isKnown = (mock: ModuleMock): boolean =>
      !isV1Specifier(mock.specifier.text) || v1ExportsOf(mock.specifier.text).length > 0;
    for (const { specifier } of mocks.filter((it) => !isKnown(it)))
      yield { at: specifier, ...lacking(specifier.text, specifier.text), blocks: false };
    const all = mocks.filter(isKnown).flatMap((mock) => sharesOf(file, mock));
    const groupOf = ({ from, mock }: Share): Share[] =>
      all.filter(
        (it) =>
          it.from === from &&
          it.mock.statement.parent === mock.statement.parent &&
          methodName(it.mock.call) === methodName(mock.call),
      );
    const fix: Edit[] = [];
    for (const mock of mocks.filter(isKnown)) {
      const led = all
        .filter((share) => share.mock === mock)
        .map(groupOf)
        .filter(([first]) => first?.mock === mock);
      const [only] = led;
      if (only && standsAsItIs(only, all))
        fix.push(replace(mock.specifier, layout.string(only[0]?.from ?? '')), ...renames(file, mock));
      else if (led.length === 0) fix.push(layout.removeLines(mock.statement));
      else
        fix.push(
          replace(
            mock.statement,
            ...led.flatMap((shares, index) => [
              index > 0 ? layout.eol + layout.indentAt(mock.statement) : '',
              ...merged(file, shares, fix),
            ]),
          ),
        );
    }
    const keys = mocks.flatMap((mock) => fakedSchemaKeys(file, mock));
    fix.push(...keys.flatMap((key) => key.fix ?? []));
    yield* keys.filter((key) => !key.fix);
    if (mocks[0] && fix.length > 0) yield { at: mocks[0].specifier, message, fix };
    for (const specifier of source.sdkStrings) {
      if (!isV1Specifier(specifier.text) || !/^(unmock|doUnmock|dontMock)$/.test(methodName(specifier.parent) ?? ''))
        continue;
      const to = v1ExportsOf(specifier.text).flatMap(({ name, isType }) =>
        isType ? [] : (destinationOf(file, specifier.text, name) ?? []),
      )[0];
      if (to) yield { at: specifier, message, fix: [replace(specifier, layout.string(to.from))] };
    }
  },
};
