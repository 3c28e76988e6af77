import satisfies from 'semver/functions/satisfies.js';
import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { BROUGHT_BY_V1, V1, V2_RANGES, ZOD_4_RANGE } from '../../src/sdk/packages.js';
import { catalogEntry } from '../../src/workspace/catalogs.js';
import { isBuiltOnV1 } from '../../src/workspace/dependents.js';
import { EntryChanges } from '../../src/workspace/entry-changes.js';
import type { Package, Section } from '../../src/workspace/package.js';
import { floorOf, rangeOf, versionOf } from '../../src/workspace/versions.js';
import { zodPlan } from '../zod/decision.js';
import { dropsV1, packagesUsed, type Use } from './dependencies.js';
import { type PlannedUpgrade, upgradesMade } from './upgrades/decision.js';

const majorOf = (range: string | undefined): string | undefined => floorOf(range)?.split('.')[0];

/** Where the SDK is declared, which is where what replaces it belongs. */
function sdkSections(pkg: Package): Section[] {
  const declared = [V1, ...Object.keys(V2_RANGES)].map((name) => pkg.sectionsWith(name));
  return declared.find((sections) => sections.length > 0) ?? ['dependencies'];
}

/** A project that pins one release of v1 gets one release of v2. */
function inStyleOf(model: string | undefined, range: string): string {
  return /^~?\d+\.\d+\.\d+$/.test(model ?? '') ? range.replace('^', model?.startsWith('~') ? '~' : '') : range;
}

function rangeFor(subproject: Subproject, name: string): string {
  const { pkg, project } = subproject;
  if (name === 'zod') return subproject.fact(zodPlan).range;
  const range = V2_RANGES[name] ?? (BROUGHT_BY_V1[name] as string);
  if (name in V2_RANGES) return inStyleOf(rangeOf(project.workspace, pkg, V1), range);
  const supplied = versionOf(project.workspace, pkg, name);
  return supplied && majorOf(supplied) !== majorOf(range) ? `^${supplied}` : range;
}

function declare(
  changes: EntryChanges,
  subproject: Subproject,
  name: string,
  { isShipped, isNew }: Use,
  isDropping: boolean,
): void {
  const { pkg, project } = subproject;
  const own = pkg.sectionsWith(name);
  const isSdk = name in V2_RANGES;
  const ofSdk = sdkSections(pkg);
  const isPeerLibrary = !isSdk && ofSdk.includes('peerDependencies');
  const sections: Section[] = !isShipped ? ['devDependencies'] : isPeerLibrary ? ['dependencies'] : ofSdk;
  // v1 installed it for the package's users, and v2 may not, or not that major.
  const wasSupplied = !isSdk && pkg.sectionsWith(V1).includes('dependencies') && isDropping;
  if (isShipped && (isNew || wasSupplied) && own.join() === 'devDependencies' && sections.includes('dependencies')) {
    changes.set(pkg.manifestPath, ['devDependencies'], name);
    changes.set(
      pkg.manifestPath,
      ['dependencies'],
      name,
      name === 'zod' && subproject.fact(zodPlan).mustChange ? rangeFor(subproject, name) : pkg.range(name),
    );
    return;
  }
  // A package above may provide the rest, but v2 has to be declared wherever v1 was.
  if (own.length > 0 || (pkg.declarer(name) && !(isSdk && pkg.sectionsWith(V1).length > 0))) return;
  if (!isSdk && !isNew && ![V1, ...Object.keys(V2_RANGES)].some((it) => pkg.declarer(it))) return;
  for (const section of sections) {
    const reference = isSdk ? (pkg.manifest[section]?.[V1] ?? pkg.range(V1)) : undefined;
    const catalog = reference?.startsWith('catalog:') ? catalogEntry(project.workspace, reference, V1) : undefined;
    const range = section === 'peerDependencies' ? (V2_RANGES[name] as string) : rangeFor(subproject, name);
    if (catalog && !catalogEntry(project.workspace, reference as string, name))
      changes.set(catalog.file, catalog.keys, name, range);
    changes.set(pkg.manifestPath, [section], name, catalog ? reference : range);
  }
}

function raiseZod(
  changes: EntryChanges,
  subproject: Subproject,
  { subprojects }: MigratedProject,
  isMoved: boolean,
): void {
  const { pkg, project } = subproject;
  const { range, mustChange } = subproject.fact(zodPlan);
  if (!mustChange || isMoved) return;
  const own = pkg.sectionsWith('zod');
  for (const section of own.length > 0 ? own : sdkSections(pkg).slice(0, 1)) {
    const declared = pkg.manifest[section]?.zod;
    const catalog = declared?.startsWith('catalog:') ? catalogEntry(project.workspace, declared, 'zod') : undefined;
    const follows = (other: Package): boolean =>
      other.range('zod') !== declared ||
      subprojects.some((it) => it.pkg === other && it.fact(zodPlan).range === range && it.fact(zodPlan).mustChange);
    if (catalog && (majorOf(catalog.range) === majorOf(range) || project.packages.every(follows))) {
      changes.set(catalog.file, catalog.keys, 'zod', inStyleOf(catalog.range, range));
      continue;
    }
    const newer = (declared ?? '').split('||').filter((it) => Number(majorOf(it)) > Number(majorOf(range)));
    changes.set(
      pkg.manifestPath,
      [section],
      'zod',
      [inStyleOf(declared, range), ...newer.map((it) => it.trim())].join(' || '),
    );
  }
}

/** It goes with the adapter for zod 3, unless the project's own code has a use for it. */
function dropAdapterDependency(changes: EntryChanges, subproject: Subproject): void {
  const { pkg, documents } = subproject;
  const name = 'zod-to-json-schema';
  if (!subproject.fact(zodPlan).dropsAdapter) return;
  if (documents.some(({ path, text }) => text.includes(name) && !/(^|\/)zod3-adapter[^/]*$/.test(path))) return;
  for (const section of pkg.sectionsWith(name)) changes.set(pkg.manifestPath, [section], name);
}

function upgrade(
  changes: EntryChanges,
  subproject: Subproject,
  { name, range, declarer, needsZod4 }: PlannedUpgrade,
): void {
  const { workspace } = subproject.project;
  const raise = (pkg: Package, dependency: string, to: string): void => {
    for (const section of pkg.sectionsWith(dependency)) {
      const declared = pkg.manifest[section]?.[dependency] as string;
      const catalog = declared.startsWith('catalog:') ? catalogEntry(workspace, declared, dependency) : undefined;
      const isShared = subproject.project.packages.some((it) => it !== pkg && it.range(dependency) === declared);
      if (catalog && !isShared) changes.set(catalog.file, catalog.keys, dependency, inStyleOf(catalog.range, to));
      else changes.set(pkg.manifestPath, [section], dependency, inStyleOf(declared, to));
    }
  };
  if (isBuiltOnV1(workspace, declarer, name)) raise(declarer, name, range);
  if (!needsZod4 || subproject.fact(zodPlan).mustChange) return;
  const withZod = declarer.declarer('zod');
  const floor = floorOf(rangeOf(workspace, declarer, 'zod'));
  if (!withZod) changes.set(declarer.manifestPath, declarer.sectionsWith(name).slice(0, 1), 'zod', ZOD_4_RANGE);
  else if (floor && !satisfies(floor, ZOD_4_RANGE)) raise(withZod, 'zod', ZOD_4_RANGE);
}

function removeV1(changes: EntryChanges, { pkg, project }: Subproject, migrated: MigratedProject): void {
  for (const section of pkg.sectionsWith(V1)) {
    changes.set(pkg.manifestPath, [section], V1);
    const reference = pkg.manifest[section]?.[V1] as string;
    const catalog = reference.startsWith('catalog:') ? catalogEntry(project.workspace, reference, V1) : undefined;
    const isStillUsed = project.packages.some((other) => other.range(V1) === reference && !dropsV1(migrated, other));
    if (catalog && !isStillUsed) changes.set(catalog.file, catalog.keys, V1);
  }
}

export const manifest: Rule = {
  id: 'manifest',
  summary: 'Declare the v2 packages that are imported, and remove v1',
  details: `Each \`package.json\` gains what its files import, in the section and catalog that v1 was in; what only tests import goes to
\`devDependencies\`. So do the peers of v2, and packages that were installed only because v1 needed them. v1 goes once nothing
imports it and no dependency has it as a peer.`,
  *checkProject(migrated): Iterable<PackageReport> {
    const [first] = migrated.subprojects;
    if (!first) return;
    const changes = new EntryChanges(first.project.workspace);
    for (const subproject of migrated.subprojects) {
      const used = packagesUsed(migrated, subproject);
      if (!subproject.pkg.exists) {
        const [source] = subproject.sources;
        const advice = `Install ${[...used.keys()].join(', ')}.`;
        const isChanged = subproject.sources.some(({ path, text }) => migrated.textOf(path) !== text);
        if (source && isChanged)
          yield {
            path: source.path,
            at: { start: 0, end: 0 },
            message: 'There is no package.json to update',
            advice,
            notice: true,
          };
        continue;
      }
      for (const [name, use] of used) declare(changes, subproject, name, use, dropsV1(migrated, subproject.pkg));
      raiseZod(changes, subproject, migrated, changes.has(subproject.pkg.manifestPath, 'zod'));
      dropAdapterDependency(changes, subproject);
      for (const planned of upgradesMade(migrated, subproject)) upgrade(changes, subproject, planned);
      if (dropsV1(migrated, subproject.pkg)) removeV1(changes, subproject, migrated);
    }
    for (const change of changes.edits(V1)) yield { ...change, message: 'The dependencies change with the imports' };
  },
};
