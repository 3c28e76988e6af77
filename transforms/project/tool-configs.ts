import { ts } from 'ts-morph';
import { type Edit, replace, spanOf } from '../../src/edit/edits.js';
import { Layout } from '../../src/edit/layout.js';
import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import { SCOPE, V1 } from '../../src/sdk/packages.js';
import { findV1Export, v1ExportsOf } from '../../src/sdk/v1-exports.js';
import { descendants, keyOf } from '../../src/syntax/nodes.js';
import { parse, Source } from '../../src/syntax/source.js';
import { foldersFrom } from '../../src/workspace/package.js';
import { isToolConfig } from '../../src/workspace/v1-specifiers.js';
import { v2PackagesUsed } from './dependencies.js';

const message = 'This setting names v1';
const NAMES_V1 = /@modelcontextprotocol\\*\/sdk(?![\w-])/;
const FLAG = new RegExp(`(--external[:= ]|-e |--no-?external[:= ])(\\\\?['"]?)${V1}(/\\*)?\\2`, 'gi');
const MANIFEST_SETTINGS = /^(scripts|jest|tsup|peerDependenciesMeta|bundled?Dependencies)$/;

interface Config {
  layout: Layout;
  packages: string[];
  keepsV1: boolean;
}

/** An edit, or an item that goes from its list. */
type Fix = Edit | { item: ts.Node; list: readonly ts.Node[] };

/** One copy of an item of a list for each v2 package. */
function repeated(
  { layout, packages, keepsV1 }: Config,
  item: ts.Node,
  list: readonly ts.Node[],
  write: (text: string, name: string) => string,
): Fix {
  const gap = `,${layout.gapBefore(item)}`;
  const present = new Set(list.map((it) => it.getText()));
  const isFirst = list.find((it) => NAMES_V1.test(it.getText())) === item;
  const copies = isFirst
    ? packages.map((name) => write(item.getText(), name)).filter((text) => !present.has(text))
    : [];
  const items = [...copies, ...(keepsV1 ? [item.getText()] : [])];
  return items.length > 0 ? replace(item, items.join(gap)) : { item, list };
}

const inPlaceOfV1 = (text: string, name: string): string => text.replace(new RegExp(`${V1}[\\w/.*-]*`, 'g'), name);

/** A mapping of v1 to its own files worked around how v1 is packaged, and v2 needs none. */
function mapping(config: Config, property: ts.PropertyAssignment): Fix | undefined {
  const { properties } = property.parent;
  const target = property.initializer.getText();
  if (/node_modules|\/dist\//.test(target) && NAMES_V1.test(target))
    return config.keepsV1 ? replace(property, property) : { item: property, list: properties };
  if (!/[./]/.test(target.replace(new RegExp(`${V1}[\\w/.*-]*`), '')))
    return repeated(config, property, properties, inPlaceOfV1);
  const specifier = (keyOf(property.name) ?? '').replace(/^\^|\$$|\\/g, '');
  const homes = new Set(v1ExportsOf(specifier).map(({ name }) => findV1Export(specifier, name)?.home));
  const [home] = homes;
  // Only a module that is all of its v2 entry can keep a stand-in of its own.
  return homes.size === 1 && home?.includes('/')
    ? replace(property.name, property.name.getText().replace(/sdk\\*\/[^$'"]*/, home))
    : undefined;
}

function fixFor(config: Config, node: ts.LiteralLikeNode): Fix | undefined {
  const { parent } = node;
  const text = node.getText();
  if (ts.isRegularExpressionLiteral(node)) return replace(node, `/${text.startsWith('/^') ? '^' : ''}${SCOPE}\\//`);
  if (ts.isPropertyAssignment(parent) && parent.name === node) return mapping(config, parent);
  if (ts.isArrayLiteralExpression(parent) && /^[@\w/.*-]+$/.test(node.text))
    return repeated(config, node, parent.elements, inPlaceOfV1);
  const withFlags = text.replace(FLAG, (flag) =>
    [...config.packages.map((name) => inPlaceOfV1(flag, name)), ...(config.keepsV1 ? [flag] : [])].join(' '),
  );
  if (withFlags !== text) return replace(node, withFlags);
  return /node_modules.*\(/.test(text) ? replace(node, text.replace(NAMES_V1, SCOPE)) : undefined;
}

function settingsIn(source: Source): ts.LiteralLikeNode[] {
  const isSetting = (node: ts.Node): boolean => {
    const holder = ts.findAncestor(
      node,
      (it) => ts.isPropertyAssignment(it) && ts.isExpressionStatement(it.parent.parent),
    ) as ts.PropertyAssignment | undefined;
    if (source.path.endsWith('package.json')) return MANIFEST_SETTINGS.test(keyOf(holder?.name) ?? '');
    return (
      !ts.isImportDeclaration(node.parent) &&
      !(ts.isCallExpression(node.parent) && /^(require|import)$/.test(node.parent.expression.getText()))
    );
  };
  const isValueOfSetting = (node: ts.Node): boolean =>
    ts.findAncestor(
      node,
      (it) => ts.isPropertyAssignment(it) && it.name !== node && NAMES_V1.test(it.name.getText()),
    ) !== undefined;
  const literals = [...source.sdkStrings, ...descendants(source.tree, ts.isRegularExpressionLiteral)];
  return [...new Set(literals)].filter(
    (node) => NAMES_V1.test(node.text) && isSetting(node) && !isValueOfSetting(node),
  );
}

function* reportsOn(migrated: MigratedProject, source: Source, folder: string): Iterable<PackageReport> {
  const { path } = source;
  const below = migrated.subprojects.filter(
    ({ pkg }) => foldersFrom(pkg.folder).includes(folder) || foldersFrom(folder).includes(pkg.folder),
  );
  const packages = v2PackagesUsed(migrated, below);
  const keepsV1 = below.some((subproject) =>
    subproject.siblings.some((it) => foldersFrom(it.pkg.folder).includes(folder) && migrated.keepsV1(it)),
  );
  if (
    packages.length === 0 ||
    (keepsV1 && packages.every((name) => source.text.includes(name) || !source.text.includes(V1)))
  )
    return;
  const config = { layout: new Layout(source, 0), packages, keepsV1 };
  const removals = new Map<readonly ts.Node[], ts.Node[]>();
  for (const node of settingsIn(source)) {
    const fix = fixFor(config, node);
    if (fix && 'item' in fix) removals.set(fix.list, [...(removals.get(fix.list) ?? []), fix.item]);
    else if (fix) yield { path, at: spanOf(node), message, fix: [fix] };
    else if (!keepsV1) yield { path, at: spanOf(node), message, advice: `Name ${packages.join(' and ')} here.` };
  }
  for (const [list, items] of removals)
    yield { path, at: spanOf(items[0] as ts.Node), message, fix: config.layout.removeItems(items, list) };
}

export const toolConfigs: Rule = {
  id: 'tool-configs',
  summary: 'Update bundler externals and test-runner mappings',
  details: `A list of externals names the v2 packages that are imported. A mapping of v1 to its own files goes, since v2 resolves without one.
This covers \`*.config.*\` and build scripts, \`tsconfig.json\`, and the scripts and settings in \`package.json\`.`,
  *checkProject(migrated): Iterable<PackageReport> {
    const project = migrated.subprojects[0]?.project;
    for (const path of project?.workspace.paths ?? []) {
      const document = isToolConfig(path) && !project?.isBuildOutput(path) ? project?.workspace.read(path) : undefined;
      const mentions = document?.text.split(NAMES_V1).length ?? 0;
      const isOnlyDeclared =
        path.endsWith('package.json') && mentions - 1 <= (project?.packageOf(path).sectionsWith(V1).length ?? 0);
      const source = document && mentions > 1 && !isOnlyDeclared ? parse(document) : undefined;
      if (source instanceof Source) yield* reportsOn(migrated, source, project?.packageOf(path).folder ?? '.');
    }
  },
};
