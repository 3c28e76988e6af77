import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { SCOPE, V1, ZOD_4_RANGE } from '../../src/sdk/packages.js';
import { readConfig, valueAt } from '../../src/workspace/catalogs.js';
import { EntryChanges } from '../../src/workspace/entry-changes.js';
import { type Manager, managerOf } from '../../src/workspace/manager.js';
import { foldersFrom, type Package } from '../../src/workspace/package.js';
import { rangeOf } from '../../src/workspace/versions.js';
import { zodPlan } from '../zod/decision.js';
import { dropsV1, v2PackagesUsed } from './dependencies.js';
import { type PlannedUpgrade, upgradesMade } from './upgrades/decision.js';
import { bringsV1 } from './v1-installs.js';

interface Table {
  file: string;
  keys: string[];
  /** The package managers that read it. The first is taken where the project names none of them. */
  readers: Manager[];
}

const TABLES: Table[] = [
  { file: 'package.json', keys: ['overrides'], readers: ['npm', 'bun'] },
  { file: 'package.json', keys: ['resolutions'], readers: ['yarn', 'yarn1', 'pnpm', 'bun'] },
  { file: 'package.json', keys: ['pnpm', 'overrides'], readers: ['pnpm'] },
  { file: 'pnpm-workspace.yaml', keys: ['overrides'], readers: ['pnpm'] },
];

/** The entry that overrides zod for one package alone. bun has no such entry. */
const ZOD_OF: Partial<Record<Manager, (name: string) => [key: string, value: string]>> = {
  npm: (name) => [name, `{ "zod": "${ZOD_4_RANGE}" }`],
  pnpm: (name) => [`${name}>zod`, ZOD_4_RANGE],
  yarn: (name) => [`${name}/zod`, ZOD_4_RANGE],
  yarn1: (name) => [`**/${name}/zod`, ZOD_4_RANGE],
};
const ABOUT_V1 = new RegExp(`^(\\*\\*/)?${V1}($|[@>/])`);

/** One table of one manifest, with the subprojects that it applies to. */
class Overrides {
  private readonly owner: Package;
  private readonly upgrades: PlannedUpgrade[];
  private readonly entries: Record<string, unknown>;

  constructor(
    private readonly changes: EntryChanges,
    private readonly migrated: MigratedProject,
    private readonly subprojects: [Subproject, ...Subproject[]],
    private readonly path: string,
    private readonly table: Table,
  ) {
    const { project } = subprojects[0];
    this.owner = project.packageOf(path);
    this.upgrades = subprojects.flatMap((it) => upgradesMade(migrated, it));
    this.entries = (valueAt(readConfig(project.workspace, path), table.keys) ?? {}) as Record<string, unknown>;
  }

  updateV1(): void {
    const { changes, path, table } = this;
    const keys = Object.keys(this.entries);
    const gone =
      keys.some((key) => ABOUT_V1.test(key)) && this.isV1Gone() ? keys.filter((it) => ABOUT_V1.test(it)) : [];
    for (const key of gone) changes.set(path, table.keys, key);
    for (const { name, range } of this.upgrades) {
      const pinned = this.entries[name];
      if (typeof pinned === 'string' && validRange(pinned) && !intersects(pinned, range))
        changes.set(path, table.keys, name, range);
    }
    if (dropsV1(this.migrated, this.owner))
      this.spellOutReferences(
        Object.entries(this.entries).filter(([key]) => !gone.includes(key)),
        table.keys,
      );
  }

  *updateZod(): Iterable<PackageReport> {
    const { changes, path, table, entries, subprojects } = this;
    const { workspace } = subprojects[0].project;
    const zodKey = Object.keys(entries).find((key) => /^(\*\*\/)?zod$/.test(key));
    const used = v2PackagesUsed(this.migrated, subprojects);
    if (!zodKey || used.length === 0) return;
    const plan = subprojects.map((subproject) => subproject.fact(zodPlan)).find((it) => it.mustChange);
    const isReference = entries[zodKey] === '$zod';
    if (plan && !isReference) changes.set(path, table.keys, zodKey, plan.range);
    const forced = plan?.range ?? (isReference ? rangeOf(workspace, this.owner, 'zod') : String(entries[zodKey]));
    if (!forced || !validRange(forced) || intersects(forced, ZOD_4_RANGE)) return;
    const manager = managerOf(workspace, this.owner);
    const zodOf = ZOD_OF[table.readers.find((it) => it === manager) ?? (table.readers[0] as Manager)];
    for (const [key, value] of zodOf ? [...new Set([...used, `${SCOPE}/core`])].map(zodOf) : [])
      if (!(key in entries)) changes.set(path, table.keys, key, value);
    if (zodOf) return;
    const start = workspace.read(path)?.text.indexOf(`"${table.keys[0]}"`) ?? 0;
    yield {
      path,
      at: { start, end: start },
      message: `zod is forced to ${forced} for every package, and v2 needs ${ZOD_4_RANGE}`,
      advice: 'bun cannot make an exception for one package. Remove this override of zod, and run again.',
    };
  }

  private isV1Gone(): boolean {
    const { project } = this.subprojects[0];
    const below = project.packages.filter((it) => foldersFrom(it.folder).includes(this.owner.folder));
    const declaring = below.filter((it) => it.sectionsWith(V1).length > 0);
    return (
      declaring.length > 0 &&
      declaring.every((it) => dropsV1(this.migrated, it)) &&
      !below.some((pkg) =>
        bringsV1(
          project,
          pkg,
          this.upgrades.map(({ name }) => name),
        ),
      )
    );
  }

  /** `$name` stands for the range that the manifest declares, which goes. */
  private spellOutReferences(entries: [string, unknown][], keys: string[]): void {
    const { workspace } = this.subprojects[0].project;
    for (const [key, value] of entries) {
      if (value === `$${V1}`) this.changes.set(this.path, keys, key, rangeOf(workspace, this.owner, V1) ?? '^1');
      else if (typeof value === 'object' && value !== null)
        this.spellOutReferences(Object.entries(value), [...keys, key]);
    }
  }
}

export const overrides: Rule = {
  id: 'overrides',
  summary: 'Update `overrides` and `resolutions`',
  details: `An override of v1 goes when nothing installs v1 any more. v2 cannot load on zod 3, so where zod is forced to 3 its packages get
an override of their own, in the syntax of the project's package manager.`,
  *checkProject(migrated): Iterable<PackageReport> {
    const workspace = migrated.subprojects[0]?.project.workspace;
    if (!workspace) return;
    const changes = new EntryChanges(workspace);
    for (const folder of new Set(migrated.subprojects.flatMap(({ pkg }) => foldersFrom(pkg.folder)))) {
      const [first, ...others] = migrated.subprojects.filter(({ pkg }) => foldersFrom(pkg.folder).includes(folder));
      for (const table of TABLES) {
        const path = folder === '.' ? table.file : `${folder}/${table.file}`;
        if (!first || !workspace.paths.has(path) || !workspace.read(path)?.text.includes(table.keys.at(-1) as string))
          continue;
        const entries = new Overrides(changes, migrated, [first, ...others], path, table);
        entries.updateV1();
        yield* entries.updateZod();
      }
    }
    for (const change of changes.edits(V1)) yield { ...change, message: 'This override was written for v1' };
  },
};
