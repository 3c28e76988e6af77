import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { SCOPE, V1, ZOD_4_RANGE } from '../../src/sdk/packages.js';
import { readConfig, valueAt } from '../../src/workspace/catalogs.js';
import { EntryChanges } from '../../src/workspace/entry-changes.js';
import { foldersFrom } from '../../src/workspace/package.js';
import { rangeOf } from '../../src/workspace/versions.js';
import { zodPlan } from '../zod/decision.js';
import { dependencyOnV1, dropsV1, v2PackagesUsed } from './dependencies.js';

interface Table {
  file: string;
  keys: string[];
  /** The entry that overrides zod for one package alone. */
  zodOf(name: string): [key: string, value: string];
}

const forPnpm: Table['zodOf'] = (name) => [`${name}>zod`, ZOD_4_RANGE];
const TABLES: Table[] = [
  { file: 'package.json', keys: ['overrides'], zodOf: (name) => [name, `{ "zod": "${ZOD_4_RANGE}" }`] },
  { file: 'package.json', keys: ['resolutions'], zodOf: (name) => [`${name}/zod`, ZOD_4_RANGE] },
  { file: 'package.json', keys: ['pnpm', 'overrides'], zodOf: forPnpm },
  { file: 'pnpm-workspace.yaml', keys: ['overrides'], zodOf: forPnpm },
];
const ABOUT_V1 = new RegExp(`^(\\*\\*/)?${V1}($|[@>/])`);

function update(
  changes: EntryChanges,
  migrated: MigratedProject,
  subprojects: Subproject[],
  path: string,
  { keys, zodOf }: Table,
): void {
  const [{ project, pkg }] = subprojects as [Subproject];
  const owner = project.packageOf(path);
  const entries = (valueAt(readConfig(project.workspace, path), keys) ?? {}) as Record<string, unknown>;
  const declaring = project.packages.filter(
    (it) => foldersFrom(it.folder).includes(owner.folder) && it.sectionsWith(V1).length > 0,
  );
  const isGone =
    declaring.length > 0 &&
    declaring.every((it) => dropsV1(migrated, it)) &&
    !subprojects.some((subproject) => dependencyOnV1(subproject, false));
  for (const [key, value] of Object.entries(entries)) {
    if (isGone && ABOUT_V1.test(key)) changes.set(path, keys, key);
    else if (value === `$${V1}` && dropsV1(migrated, owner))
      changes.set(path, keys, key, rangeOf(project.workspace, pkg, V1) ?? '^1');
  }

  const zodKey = Object.keys(entries).find((key) => /^(\*\*\/)?zod$/.test(key));
  const used = v2PackagesUsed(migrated, subprojects);
  if (!zodKey || used.length === 0) return;
  const plan = subprojects.map((subproject) => subproject.fact(zodPlan)).find((it) => it.mustChange);
  const isReference = entries[zodKey] === '$zod';
  if (plan && !isReference) changes.set(path, keys, zodKey, plan.range);
  const forced = plan?.range ?? (isReference ? rangeOf(project.workspace, owner, 'zod') : String(entries[zodKey]));
  if (!forced || !validRange(forced) || intersects(forced, ZOD_4_RANGE)) return;
  for (const [key, value] of [...new Set([...used, `${SCOPE}/core`])].map(zodOf))
    if (!(key in entries)) changes.set(path, keys, key, value);
}

export const overrides: Rule = {
  id: 'overrides',
  summary: 'Update `overrides` and `resolutions`',
  details: `An override of v1 goes when nothing installs v1 any more. v2 cannot load on zod 3, so where zod is forced to 3 its packages get
an override of their own.`,
  *checkProject(migrated): Iterable<PackageReport> {
    const workspace = migrated.subprojects[0]?.project.workspace;
    if (!workspace) return;
    const changes = new EntryChanges(workspace);
    for (const folder of new Set(migrated.subprojects.flatMap(({ pkg }) => foldersFrom(pkg.folder)))) {
      const below = migrated.subprojects.filter(({ pkg }) => foldersFrom(pkg.folder).includes(folder));
      for (const table of TABLES) {
        const path = folder === '.' ? table.file : `${folder}/${table.file}`;
        if (workspace.paths.has(path) && workspace.read(path)?.text.includes(table.keys.at(-1) as string))
          update(changes, migrated, below, path, table);
      }
    }
    for (const change of changes.edits(V1)) yield { ...change, message: 'This override was written for v1' };
  },
};
