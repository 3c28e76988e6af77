// Where a file that we add to a project goes, and how its users import it.

import { posix } from 'node:path';
import { isTestPath } from '../syntax/source.js';
import { specifiersIn, specifiersOf } from '../workspace/import-graph.js';
import type { FileContext } from './file-context.js';

export interface GeneratedModule {
  /** The file name, without an extension. */
  name: string;
  /** The code, in the language and module system of `user`. */
  write(user: FileContext): string;
}

export interface GeneratedFile {
  path: string;
  /** Absent where an earlier run has already written the file. */
  text?: string;
}

function commonFolder(paths: string[]): string {
  const [first = '.', ...rest] = paths.map((path) => posix.dirname(path));
  let folder = first;
  while (folder !== '.' && !rest.every((other) => other === folder || other.startsWith(`${folder}/`)))
    folder = posix.dirname(folder);
  return folder;
}

/** In these, a framework or a host makes a route of every file. */
const ROUTES_BY_FILE = /(^|\/)(pages|api|routes|functions)(\/.*)?$/;

/** `folder`, or one above it where every file in it may be loaded: as a plugin, or as a route. */
function unscanned({ subproject }: FileContext, folder: string, users: string[]): string {
  const { graph } = subproject.project;
  const home = subproject.project.packageOf(users[0] ?? folder).folder;
  const orphans = users.filter((path) => graph.importersOf(path).every(isTestPath));
  const inside = posix.relative(`/${home}`, `/${folder}`);
  if (orphans.some((path) => graph.computedLoadersOf(path).length > 0))
    return posix.join(home, /^src(\/|$)/.test(inside) ? 'src' : '.');
  return orphans.length > 0 ? posix.join(home, inside.replace(ROUTES_BY_FILE, '')) : folder;
}

/** Users that can share one file have the same package, language and module system. */
export function audienceOf(user: FileContext): string {
  const extension = posix.extname(user.source.path).replace(/x$/, '');
  return `${user.subproject.project.packageOf(user.source.path).folder} ${user.imports.isCommonJs} ${extension}`;
}

export function placeGenerated(
  module: GeneratedModule,
  users: FileContext[],
  isTaken: (path: string) => boolean,
): GeneratedFile {
  const shipped = users.some((user) => !user.isTest) ? users.filter((user) => !user.isTest) : users;
  const first = shipped[0] as FileContext;
  const { project } = first.subproject;
  const { folder: packageFolder } = project.packageOf(first.source.path);
  // It has to lie inside what gets built, so where users span top folders it joins the one that holds most of them.
  const byTop = new Map<string, string[]>();
  for (const { source } of shipped) {
    const top = posix.relative(`/${packageFolder}`, `/${posix.dirname(source.path)}`).split('/')[0] ?? '';
    byTop.set(top, [...(byTop.get(top) ?? []), source.path]);
  }
  const largest = byTop.get('src') ?? [...byTop.values()].sort((a, b) => b.length - a.length)[0] ?? [];
  const extension = posix.extname(first.source.path).replace(/x$/, '');
  const text = first.layout.code(module.write(first));
  const squeeze = (code: string): string => code.replace(/[\s'",;()|]/g, '');
  const earlier = first.subproject.documents.find(
    (it) => posix.basename(it.path) === module.name + extension && squeeze(it.text) === squeeze(text),
  );
  if (earlier) return { path: earlier.path };
  for (let count = 1; ; count++) {
    const path = posix.join(
      unscanned(first, commonFolder(largest), largest),
      `${module.name}${count > 1 ? `-${count}` : ''}${extension}`,
    );
    if (!project.workspace.read(path) && !isTaken(path)) return { path, text };
  }
}

/** Written with the same kind of extension as the project's other relative imports. */
export function specifierFor(user: FileContext, path: string): string {
  const { source, subproject } = user;
  const isModule = (specifier: string): boolean =>
    specifier.startsWith('.') && !/\.(json|css|node|wasm|md|txt|html)$/.test(specifier);
  const sameKind = subproject.documents.filter((it) => posix.extname(it.path) === posix.extname(source.path));
  const model = specifiersIn(source.text).find(isModule) ?? sameKind.flatMap(specifiersOf).find(isModule);
  const relative = posix.relative(`/${posix.dirname(source.path)}`, `/${path}`).replace(/^(?!\.\.\/)/, './');
  if (model && /\.[cm]?tsx?$/.test(model)) return relative;
  const needsExtension =
    /\.[cm].s$/.test(path) ||
    (model ? /\.[cm]?jsx?$/.test(model) : subproject.project.packageOf(source.path).manifest.type === 'module');
  return needsExtension ? relative.replace(/ts$/, 'js') : relative.replace(/\.[jt]s$/, '');
}
