// What each package has to declare once its sources are migrated.

import type { MigratedProject, PackageReport } from '../../src/rule/rule.js';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { UPGRADES } from '../../src/sdk/dependents.js';
import { BROUGHT_BY_V1, PEERS, packageNameOf, V1, V2_RANGES } from '../../src/sdk/packages.js';
import type { Document } from '../../src/syntax/source.js';
import { isTestPath } from '../../src/syntax/source.js';
import { isBuiltOnV1 } from '../../src/workspace/dependents.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';
import { escapeRegExp } from '../../src/workspace/lockfiles.js';
import { foldersFrom, type Package } from '../../src/workspace/package.js';
import { neededBy } from '../../src/workspace/versions.js';
import { upgradesMade } from './upgrades/decision.js';

export interface Use {
  /** Whether code other than tests imports it. */
  isShipped: boolean;
  /** Whether that is so only since this run. */
  isNew: boolean;
}

export const DOCKERFILE = /(^|\/)([\w.-]*\.)?(Docker|Container)file([.-](?!(dockerignore|md)$)[\w.-]+)?$/i;
export const DOCKERFILE_OR_YAML = new RegExp(`${DOCKERFILE.source}|(?<!-lock)\\.ya?ml$`, 'i');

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
  for (const { name, declarer, peers } of upgradesMade(migrated, subproject)) {
    const isShipped = declarer.sectionsWith(name).join() !== 'devDependencies';
    for (const peer of declarer === subproject.pkg ? peers : [])
      used.set(peer, { isShipped: isShipped || used.get(peer)?.isShipped === true, isNew: true });
  }
  for (const [name, use] of used) use.isNew = !shippedBefore.has(name);
  return used;
}

export function v2PackagesUsed(migrated: MigratedProject, subprojects: Subproject[]): string[] {
  const names = subprojects.flatMap((subproject) => [...packagesUsed(migrated, subproject).keys()]);
  return [...new Set(names)].filter((name) => name in V2_RANGES).sort();
}

/** Whether a dependency that stays as it is needs the package to declare v1. */
function hasV1AsPeer(migrated: MigratedProject, subproject: Subproject): boolean {
  const { pkg, project } = subproject;
  const made = upgradesMade(migrated, subproject).map(({ name }) => name);
  return pkg.dependencyNames().some((name) => {
    if (name === V1 || project.packageNamed(name) || made.includes(name)) return false;
    return name in UPGRADES
      ? isBuiltOnV1(project.workspace, pkg, name)
      : neededBy(project.workspace, pkg, name, V1, true);
  });
}

/** Whether the run takes v1 out of this manifest. */
export function dropsV1(migrated: MigratedProject, pkg: Package): boolean {
  const subproject = migrated.subprojects.find((it) => it.pkg === pkg);
  if (!subproject || pkg.sectionsWith(V1).length === 0) return false;
  const served = subproject.siblings.filter((it) => it.pkg.declarer(V1) === pkg);
  return !served.some((it) => migrated.keepsV1(it) || hasV1AsPeer(migrated, it));
}

/** The subprojects that leave v1 in this run, or start to use v2 beside it. */
export function movingToV2(migrated: MigratedProject): Subproject[] {
  return migrated.subprojects.filter(
    (it) =>
      dropsV1(migrated, it.pkg) ||
      (it.fact(sdkSpecifiers).every((specifier) => !(packageNameOf(specifier) in V2_RANGES)) &&
        v2PackagesUsed(migrated, [it]).length > 0),
  );
}

/** The files that pass `test`, in the packages that move to v2 and at the root above them. */
export function filesAroundMigration(migrated: MigratedProject, test: (path: string) => boolean): Document[] {
  const moved = movingToV2(migrated);
  const project = moved[0]?.project;
  if (!project) return [];
  const folders = new Set(moved.flatMap(({ pkg }) => foldersFrom(pkg.folder)));
  const paths = [...project.workspace.paths].filter(
    (path) => test(path) && folders.has(project.packageOf(path).folder),
  );
  return paths.flatMap((path) => project.workspace.read(path) ?? []).filter(({ isUtf8 }) => isUtf8);
}

/** Only a manifest changes outside the paths that the user named. Any other fix there becomes a notice, or is left to do. */
export function* withinTarget(
  { subprojects }: MigratedProject,
  reports: Iterable<PackageReport>,
  notice = true,
): Iterable<PackageReport> {
  const advice = 'This file is outside the paths to migrate, so change it by hand.';
  for (const report of reports) {
    const mayChange = report.path.endsWith('package.json') || subprojects[0]?.project.workspace.isTarget(report.path);
    yield mayChange || !report.fix ? report : { ...report, fix: undefined, advice, notice, blocks: false };
  }
}
