// Which files a plan can give new errors.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageNameOf, V2_RANGES } from '../sdk/packages.js';
import { SOURCE_FILE } from '../syntax/source.js';
import { foldersUpFrom } from '../workspace/find-root.js';
import { closure, specifiersOf } from '../workspace/import-graph.js';
import type { Package } from '../workspace/package.js';
import type { Project } from '../workspace/project.js';
import { rangeOf } from '../workspace/versions.js';

const PASSES_ON = /\bexport\s*(type\s*)?(\*|\{[^}]*\}\s*from\b)/;
const EXPORTED_NAMES =
  /\bexport\s+(?:(?:declare|abstract|async|default)\s+)*(?:function\*?|class|const|let|var|type|interface|enum)\s+([\w$]+)|\bexport\s*(?:type\s*)?\{([^}]*)\}/g;

/** Those that import the file and, behind barrels, those that name something that it exports. */
function usersOf({ graph, workspace }: Project, path: string): string[] {
  const textOf = (it: string): string => workspace.read(it)?.text ?? '';
  const direct = graph.importersOf(path);
  const behind = closure(direct, (it) => (PASSES_ON.test(textOf(it)) ? graph.importersOf(it) : []));
  if (behind.size === direct.length) return direct;
  const names = [...textOf(path).matchAll(EXPORTED_NAMES)].flatMap(
    ([, one, list]) => one ?? list?.match(/[\w$]+/g) ?? [],
  );
  const passesOnMore = /\bexport\s*(\*|default\b)/.test(textOf(path));
  return [...direct, ...[...behind].filter((it) => passesOnMore || names.some((name) => textOf(it).includes(name)))];
}

/** The files that import v2 as they stand. */
export function filesOnV2({ documents }: Project): string[] {
  return documents
    .filter(
      (it) =>
        it.text.includes('@modelcontextprotocol') && specifiersOf(it).some((name) => packageNameOf(name) in V2_RANGES),
    )
    .map(({ path }) => path);
}

/** `touchingSdk` may use what a changed file gives them through any number of others. */
export function filesToCheck(
  original: Project,
  migrated: Project,
  changed: string[],
  touchingSdk: string[],
): Set<string> {
  const zodOf = (project: Project, path: string): string | undefined =>
    rangeOf(project.workspace, project.packageOf(path), 'zod');
  const withOtherZod = new Set(
    migrated.packages.filter((it) => zodOf(original, it.manifestPath) !== zodOf(migrated, it.manifestPath)),
  );
  const zodUsers = migrated.documents.filter(
    (it) =>
      withOtherZod.has(migrated.packageOf(it.path)) && specifiersOf(it).some((name) => packageNameOf(name) === 'zod'),
  );
  const starts = [...changed, ...zodUsers.map(({ path }) => path)];
  const above = closure(starts, (path) => migrated.graph.importersOf(path));
  const paths = [
    ...starts,
    ...starts.flatMap((path) => usersOf(migrated, path)),
    ...touchingSdk.filter((it) => above.has(it)),
  ];
  return new Set(paths.filter((path) => SOURCE_FILE.test(path)));
}

/** Whether the compiler can see the types of all that the package depends on. */
export function isInstalled(project: Project, pkg: Package): boolean {
  const folders = [...foldersUpFrom(join(project.workspace.root, pkg.folder))];
  const names = Object.keys({ ...pkg.manifest.dependencies, ...pkg.manifest.devDependencies });
  return names.every(
    (name) =>
      name in V2_RANGES ||
      project.packageNamed(name) ||
      folders.some((it) => existsSync(join(it, 'node_modules', name))),
  );
}
