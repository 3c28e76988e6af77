import { dropsV1, packagesUsed, type Use } from '../../src/analysis/dependencies.js';
import type { Outcome, PackageReport, Rule } from '../../src/core/rule.js';
import type { Unit } from '../../src/core/unit.js';
import { BROUGHT_BY_V1, V1, V2_RANGES } from '../../src/sdk/packages.js';
import { catalogEntry } from '../../src/workspace/catalogs.js';
import { EntryChanges } from '../../src/workspace/entry-changes.js';
import type { Package, Section } from '../../src/workspace/package.js';
import { floorOf, rangeOf, versionOf } from '../../src/workspace/versions.js';
import { zodPlan } from '../../src/zod/decision.js';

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

function rangeFor(unit: Unit, name: string): string {
  const { pkg, project } = unit;
  if (name === 'zod') return unit.fact(zodPlan).range;
  const range = V2_RANGES[name] ?? (BROUGHT_BY_V1[name] as string);
  if (name in V2_RANGES) return inStyleOf(rangeOf(project.workspace, pkg, V1), range);
  const supplied = versionOf(project.workspace, pkg, name);
  return supplied && majorOf(supplied) !== majorOf(range) ? `^${supplied}` : range;
}

function declare(changes: EntryChanges, unit: Unit, name: string, { isShipped, isNew }: Use): void {
  const { pkg, project } = unit;
  const own = pkg.sectionsWith(name);
  const isSdk = name in V2_RANGES;
  const ofSdk = sdkSections(pkg);
  const isPeerLibrary = !isSdk && ofSdk.includes('peerDependencies');
  const sections: Section[] = !isShipped ? ['devDependencies'] : isPeerLibrary ? ['dependencies'] : ofSdk;
  if (isShipped && isNew && own.join() === 'devDependencies' && sections.includes('dependencies')) {
    changes.set(pkg.manifestPath, ['devDependencies'], name);
    changes.set(
      pkg.manifestPath,
      ['dependencies'],
      name,
      name === 'zod' && unit.fact(zodPlan).mustChange ? rangeFor(unit, name) : pkg.range(name),
    );
    return;
  }
  // A package above may provide the rest, but v2 has to be declared wherever v1 was.
  if (own.length > 0 || (pkg.declarer(name) && !(isSdk && pkg.sectionsWith(V1).length > 0))) return;
  if (!isSdk && !isNew && ![V1, ...Object.keys(V2_RANGES)].some((it) => pkg.declarer(it))) return;
  for (const section of sections) {
    const reference = isSdk ? (pkg.manifest[section]?.[V1] ?? pkg.range(V1)) : undefined;
    const catalog = reference?.startsWith('catalog:') ? catalogEntry(project.workspace, reference, V1) : undefined;
    const range = section === 'peerDependencies' ? (V2_RANGES[name] as string) : rangeFor(unit, name);
    if (catalog && !catalogEntry(project.workspace, reference as string, name))
      changes.set(catalog.file, catalog.keys, name, range);
    changes.set(pkg.manifestPath, [section], name, catalog ? reference : range);
  }
}

function raiseZod(changes: EntryChanges, unit: Unit, { units }: Outcome, isMoved: boolean): void {
  const { pkg, project } = unit;
  const { range, mustChange } = unit.fact(zodPlan);
  if (!mustChange || isMoved) return;
  const own = pkg.sectionsWith('zod');
  for (const section of own.length > 0 ? own : sdkSections(pkg).slice(0, 1)) {
    const declared = pkg.manifest[section]?.zod;
    const catalog = declared?.startsWith('catalog:') ? catalogEntry(project.workspace, declared, 'zod') : undefined;
    const follows = (other: Package): boolean =>
      other.range('zod') !== declared ||
      units.some((it) => it.pkg === other && it.fact(zodPlan).range === range && it.fact(zodPlan).mustChange);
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

function removeV1(changes: EntryChanges, { pkg, project }: Unit, outcome: Outcome): void {
  for (const section of pkg.sectionsWith(V1)) {
    changes.set(pkg.manifestPath, [section], V1);
    const reference = pkg.manifest[section]?.[V1] as string;
    const catalog = reference.startsWith('catalog:') ? catalogEntry(project.workspace, reference, V1) : undefined;
    const isStillUsed = project.packages.some((other) => other.range(V1) === reference && !dropsV1(outcome, other));
    if (catalog && !isStillUsed) changes.set(catalog.file, catalog.keys, V1);
  }
}

export const manifest: Rule = {
  id: 'manifest',
  summary: 'Declare the v2 packages that are imported, and remove v1',
  details: `Each \`package.json\` gains what its files import, in the section and catalog that v1 was in; what only tests import goes to
\`devDependencies\`. So do the peers of v2, and packages that were installed only because v1 needed them. v1 goes once nothing
imports it and no dependency has it as a peer.`,
  *checkProject(outcome): Iterable<PackageReport> {
    const [first] = outcome.units;
    if (!first) return;
    const changes = new EntryChanges(first.project.workspace);
    for (const unit of outcome.units) {
      const used = packagesUsed(outcome, unit);
      if (!unit.pkg.exists) {
        const [source] = unit.sources;
        const advice = `Install ${[...used.keys()].join(', ')}.`;
        const isChanged = unit.sources.some(({ path, text }) => outcome.textOf(path) !== text);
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
      for (const [name, use] of used) declare(changes, unit, name, use);
      raiseZod(changes, unit, outcome, changes.has(unit.pkg.manifestPath, 'zod'));
      if (dropsV1(outcome, unit.pkg)) removeV1(changes, unit, outcome);
    }
    for (const change of changes.edits(V1)) yield { ...change, message: 'The dependencies change with the imports' };
  },
};
