// Writes the one mock of a v2 package that stands for the mocks of several v1 modules.
import lt from 'semver/functions/lt.js';
import { ts } from 'ts-morph';
import { type Edit, indented, type Part, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import { contains, descendants, type FunctionNode, hasModifier, keyOf, unwrap } from '../../src/syntax/nodes.js';
import { declarationsOf, lookUp, referencesTo } from '../../src/syntax/scope.js';
import { versionOf } from '../../src/workspace/versions.js';
import { destinationOf } from '../imports/destinations.js';
import { type ModuleMock, spreadsOriginal } from './mock-factories.js';

/** What one mock contributes to one v2 package. */
export interface Share {
  mock: ModuleMock;
  from: string;
  properties: ts.ObjectLiteralElementLike[];
  /** The exports that the runner mocked by itself, by their v2 names. */
  automatic: string[];
}

export function renames(
  file: FileContext,
  { specifier, exports }: ModuleMock,
  kept: readonly ts.ObjectLiteralElementLike[] = exports?.properties ?? [],
): Edit[] {
  return kept.flatMap((property) => {
    const key = keyOf(property.name) ?? '';
    const name = destinationOf(file, specifier.text, key)?.name ?? key;
    if (!property.name || name === key) return [];
    return replace(property.name, ts.isShorthandPropertyAssignment(property) ? `${name}: ${key}` : name);
  });
}

function automatic(file: FileContext, { mock, from }: Share, name: string): string {
  const { layout, subproject } = file;
  const module = file.typed(`<typeof import(${layout.string(from)})>`);
  if (!mock.isVitest) return `${name}: ${mock.runner}.createMockFromModule${module}(${layout.string(from)}).${name}`;
  const isOld = lt(versionOf(subproject.project.workspace, subproject.pkg, 'vitest') ?? '3.2.0', '3.2.0');
  return isOld
    ? `${name}: ${mock.runner}.fn()`
    : `${name}: ${mock.runner}.mockObject((await importOriginal${module}()).${name})`;
}

/** Takes the real module out of a factory that runs inside the merged one, where it would undo the mocks before it. */
function withoutOriginal(
  { layout, source }: FileContext,
  mock: ModuleMock,
): { edits: Edit[]; needsLoader: boolean; variable?: ts.Node } {
  const properties = mock.exports?.properties ?? [];
  const spread = properties.find((it) => spreadsOriginal(mock, it));
  const [loader] = mock.factory?.parameters ?? [];
  if (!spread) return { edits: [], needsLoader: loader !== undefined };
  const node = unwrap((spread as ts.SpreadAssignment).expression);
  const [variable] = ts.isIdentifier(node) ? declarationsOf(node) : [];
  const isUnused = !variable || referencesTo(variable).length === 1;
  const dropsLoader = isUnused && loader !== undefined && referencesTo(loader).length === 1;
  const edits = [
    layout.removeItem(spread, properties),
    ...(variable && isUnused ? [layout.removeLines(variable.parent.parent)] : []),
    ...(dropsLoader ? [replace(loader, source.text[loader.pos - 1] === '(' ? '' : '()')] : []),
  ];
  return { edits, needsLoader: loader !== undefined && !dropsLoader, variable: isUnused ? variable : undefined };
}

/** The statements before the `return` of a factory, or undefined if they cannot join those of the others. */
function setUpOf(file: FileContext, mock: ModuleMock, others: ModuleMock[]): ts.Statement[] | undefined {
  const { factory, exports } = mock;
  if (!factory?.body || !exports || !ts.isBlock(factory.body)) return [];
  const { variable, needsLoader } = withoutOriginal(file, mock);
  const statements = factory.body.statements.slice(0, -1).filter((it) => !variable || !contains(it, variable));
  const names = statements
    .flatMap((it) => descendants(it, ts.isIdentifier))
    .filter(({ text }) => lookUp(text, exports, 'value').some((it) => contains(factory.body as ts.Node, it)));
  const clashes = names.some(
    ({ text }) =>
      text === 'importOriginal' ||
      file.source.named(text).some((use) => others.some(({ statement }) => contains(statement, use))),
  );
  const keepsLoader = !needsLoader || factory.parameters[0]?.name.getText() === 'importOriginal';
  const isLast = exports.pos >= (factory.body.statements.at(-1) as ts.Node).pos;
  return isLast && !clashes && keepsLoader ? statements : undefined;
}

/** A factory that has to keep a scope of its own is called inside the merged one. */
function calledInPlace(
  file: FileContext,
  mock: ModuleMock,
  factory: FunctionNode,
  edits: Edit[],
  indent: string,
): Part[] {
  const { edits: own, needsLoader } = withoutOriginal(file, mock);
  const isAsync = mock.isVitest && hasModifier(factory, ts.SyntaxKind.AsyncKeyword);
  edits.push(...own, ...renames(file, mock));
  const call = `)(${needsLoader ? 'importOriginal' : ''})${isAsync ? ')' : ''},`;
  return [isAsync ? '...(await (' : '...(', indented(factory, indent), call];
}

export function merged(file: FileContext, shares: Share[], edits: Edit[]): Part[] {
  const { layout } = file;
  const [{ mock, from }] = shares as [Share];
  const indent = layout.indentAt(mock.statement);
  const target = layout.string(from);
  const asObject = file.typed('<object>');
  const mocks = shares.map((it) => it.mock);
  const setUps = mocks.map((it) =>
    setUpOf(
      file,
      it,
      mocks.filter((other) => other !== it),
    ),
  );
  const statements = setUps.flatMap((it) => it ?? []);
  const inner = statements.length > 0 ? layout.step + layout.step : layout.step;
  const rows: Part[][] = [
    [
      mock.isVitest
        ? `...(await importOriginal${asObject}()),`
        : `...${mock.runner}.requireActual${asObject}(${target}),`,
    ],
  ];
  for (const [index, share] of shares.entries()) {
    const { factory, exports } = share.mock;
    rows.push(...share.automatic.map((name) => [`${automatic(file, share, name)},`]));
    if (!factory || !exports) continue;
    if (!setUps[index]) {
      rows.push(calledInPlace(file, share.mock, factory, edits, inner));
      continue;
    }
    const last = factory.body && ts.isBlock(factory.body) ? factory.body.statements.at(-1) : undefined;
    rows.push(...(last ? layout.commentsIn({ start: last.pos, end: last.getStart() }) : []).map((it) => [it]));
    const comments = layout.commentsAround(exports, exports.properties);
    edits.push(...renames(file, share.mock, share.properties));
    for (const property of share.properties) {
      const { above = [], behind = [] } = comments[exports.properties.indexOf(property)] ?? {};
      rows.push(...above.map((it) => [it]), [
        { ...indented(property, indent + inner), dedent: layout.indentAt(property) },
        ',',
        ...behind.map((it) => ` ${it}`),
      ]);
    }
  }
  const head = `${mock.call.expression.getText()}(${target}, ${mock.isVitest ? 'async (importOriginal)' : '()'} => `;
  const body = rows.flatMap((row) => [layout.eol + indent + inner, ...row]);
  const end = `${layout.eol}${indent}}`;
  if (statements.length === 0) return [head, '({', ...body, `${end}))${layout.semicolon}`];
  const lineBreak = layout.eol + indent + layout.step;
  const setUp = statements.map((it) => ({ start: it.pos, end: it.end }));
  return [
    head,
    '{',
    ...setUp,
    `${lineBreak}return {`,
    ...body,
    `${lineBreak}}${layout.semicolon}${end})${layout.semicolon}`,
  ];
}
