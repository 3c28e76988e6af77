// What each package has to declare once its sources are migrated.
import type { Outcome } from '../core/rule.js';
import { isTestPath } from '../core/source.js';
import type { Unit } from '../core/unit.js';
import { BROUGHT_BY_V1, PEERS, packageNameOf, V1, V2_RANGES } from '../sdk/packages.js';
import { specifiersIn } from '../workspace/import-graph.js';
import { foldersFrom, type Package } from '../workspace/package.js';
import { escapeRegExp, neededBy } from '../workspace/versions.js';
import type { Document } from '../workspace/workspace.js';

export interface Use {
  /** Whether code other than tests imports it. */
  isShipped: boolean;
  /** Whether that is so only since this run. */
  isNew: boolean;
}

const NAMES = [...Object.keys(V2_RANGES), ...Object.keys(BROUGHT_BY_V1), 'zod'];
const MAY_IMPORT = new RegExp(`['"\`](${NAMES.map(escapeRegExp).join('|')})['"\`/]`);
const byDocument = new WeakMap<Document, string[]>();
const known = new WeakMap<Outcome, Map<Unit, Map<string, Use>>>();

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

/** The v2 packages, their peers and the packages that v1 brought along, as far as the unit imports them. */
export function packagesUsed(outcome: Outcome, unit: Unit): Map<string, Use> {
  const byUnit = known.get(outcome) ?? new Map<Unit, Map<string, Use>>();
  known.set(outcome, byUnit);
  let used = byUnit.get(unit);
  if (used) return used;
  used = new Map();
  byUnit.set(unit, used);
  const shippedBefore = new Set<string>();
  for (const path of outcome.filesOf(unit)) {
    const [before, after] = [unit.project.workspace.read(path), outcome.textOf(path)];
    const names = before?.text === after ? packagesOf(before) : packagesIn(after);
    if (names.length === 0) continue;
    const isShipped = !isTestPath(path.slice(unit.pkg.folder === '.' ? 0 : unit.pkg.folder.length));
    for (const name of isShipped ? packagesOf(before) : []) shippedBefore.add(name);
    for (const name of names)
      used.set(name, { isShipped: isShipped || used.get(name)?.isShipped === true, isNew: true });
  }
  for (const [name, use] of used) use.isNew = !shippedBefore.has(name);
  return used;
}

export function v2PackagesUsed(outcome: Outcome, units: Unit[]): string[] {
  const names = units.flatMap((unit) => [...packagesUsed(outcome, unit).keys()]);
  return [...new Set(names)].filter((name) => name in V2_RANGES).sort();
}

/** A dependency of the package that asks for v1. */
export function dependencyOnV1({ pkg, project }: Unit, peerOnly: boolean): string | undefined {
  return pkg
    .dependencyNames()
    .find((name) => name !== V1 && !project.packageNamed(name) && neededBy(project.workspace, pkg, name, V1, peerOnly));
}

/** Whether the run takes v1 out of this manifest. */
export function dropsV1(outcome: Outcome, pkg: Package): boolean {
  const unit = outcome.units.find((it) => it.pkg === pkg);
  if (!unit || pkg.sectionsWith(V1).length === 0) return false;
  const served = unit.siblings.filter((it) => it.pkg.declarer(V1) === pkg);
  return !served.some((it) => outcome.keepsV1(it) || dependencyOnV1(it, true));
}

/** The files that pass `test`, in the packages that leave v1 in this run and at the root above them. */
export function filesAroundMigration(outcome: Outcome, test: (path: string) => boolean): Document[] {
  const moved = outcome.units.filter(({ pkg }) => dropsV1(outcome, pkg));
  const project = moved[0]?.project;
  if (!project) return [];
  const folders = new Set(moved.flatMap(({ pkg }) => foldersFrom(pkg.folder)));
  const paths = [...project.workspace.paths].filter(
    (path) => test(path) && folders.has(project.packageOf(path).folder),
  );
  return paths.flatMap((path) => project.workspace.read(path) ?? []);
}
