// What each package has to declare once its sources are migrated.
import type { MigratedProject } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { BROUGHT_BY_V1, PEERS, packageNameOf, V1, V2_RANGES } from '../../src/sdk/packages.js';
import type { Document } from '../../src/syntax/source.js';
import { isTestPath } from '../../src/syntax/source.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';
import { foldersFrom, type Package } from '../../src/workspace/package.js';
import { escapeRegExp, neededBy } from '../../src/workspace/versions.js';

export interface Use {
  /** Whether code other than tests imports it. */
  isShipped: boolean;
  /** Whether that is so only since this run. */
  isNew: boolean;
}

const NAMES = [...Object.keys(V2_RANGES), ...Object.keys(BROUGHT_BY_V1), 'zod'];
const MAY_IMPORT = new RegExp(`['"\`](${NAMES.map(escapeRegExp).join('|')})['"\`/]`);
const byDocument = new WeakMap<Document, string[]>();
const known = new WeakMap<MigratedProject, Map<Subproject, Map<string, Use>>>();

function packagesIn(text: string): string[] {
  return (MAY_IMPORT.test(text) ? specifiersIn(text) : [])
    .flatMap((specifier) => [packageNameOf(specifier), ...(PEERS[specifier] ?? [])])
    .filter((name) => NAMES.includes(name));
}

/** Kept for as long as the file stays the same, which spares an editor a search of every file on each edit. */
function packagesOf(document: Document | undefined): string[] {
  if (!document) return [];
  const names = byDocument.get(document) ?? packagesIn(document.text);
  byDocument.set(document, names);
  return names;
}

/** The v2 packages, their peers and the packages that v1 brought along, as far as the subproject imports them. */
export function packagesUsed(migrated: MigratedProject, subproject: Subproject): Map<string, Use> {
  const bySubproject = known.get(migrated) ?? new Map<Subproject, Map<string, Use>>();
  known.set(migrated, bySubproject);
  let used = bySubproject.get(subproject);
  if (used) return used;
  used = new Map();
  bySubproject.set(subproject, used);
  const shippedBefore = new Set<string>();
  for (const path of migrated.filesOf(subproject)) {
    const [before, after] = [subproject.project.workspace.read(path), migrated.textOf(path)];
    const names = before?.text === after ? packagesOf(before) : packagesIn(after);
    if (names.length === 0) continue;
    const isShipped = !isTestPath(path.slice(subproject.pkg.folder === '.' ? 0 : subproject.pkg.folder.length));
    for (const name of isShipped ? packagesOf(before) : []) shippedBefore.add(name);
    for (const name of names)
      used.set(name, { isShipped: isShipped || used.get(name)?.isShipped === true, isNew: true });
  }
  for (const [name, use] of used) use.isNew = !shippedBefore.has(name);
  return used;
}

export function v2PackagesUsed(migrated: MigratedProject, subprojects: Subproject[]): string[] {
  const names = subprojects.flatMap((subproject) => [...packagesUsed(migrated, subproject).keys()]);
  return [...new Set(names)].filter((name) => name in V2_RANGES).sort();
}

/** A dependency of the package that asks for v1. */
export function dependencyOnV1({ pkg, project }: Subproject, peerOnly: boolean): string | undefined {
  return pkg
    .dependencyNames()
    .find((name) => name !== V1 && !project.packageNamed(name) && neededBy(project.workspace, pkg, name, V1, peerOnly));
}

/** Whether the run takes v1 out of this manifest. */
export function dropsV1(migrated: MigratedProject, pkg: Package): boolean {
  const subproject = migrated.subprojects.find((it) => it.pkg === pkg);
  if (!subproject || pkg.sectionsWith(V1).length === 0) return false;
  const served = subproject.siblings.filter((it) => it.pkg.declarer(V1) === pkg);
  return !served.some((it) => migrated.keepsV1(it) || dependencyOnV1(it, true));
}

/** The files that pass `test`, in the packages that leave v1 in this run and at the root above them. */
export function filesAroundMigration(migrated: MigratedProject, test: (path: string) => boolean): Document[] {
  const moved = migrated.subprojects.filter(({ pkg }) => dropsV1(migrated, pkg));
  const project = moved[0]?.project;
  if (!project) return [];
  const folders = new Set(moved.flatMap(({ pkg }) => foldersFrom(pkg.folder)));
  const paths = [...project.workspace.paths].filter(
    (path) => test(path) && folders.has(project.packageOf(path).folder),
  );
  return paths.flatMap((path) => project.workspace.read(path) ?? []);
}
