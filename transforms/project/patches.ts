import type { PackageReport, Rule } from '../../src/rule/rule.js';
import { V1 } from '../../src/sdk/packages.js';
import { escapeRegExp } from '../../src/workspace/lockfiles.js';
import { filesAroundMigration } from './dependencies.js';
import { upgradesMade } from './upgrades/decision.js';

/** As patch-package, pnpm, Yarn and bun name the file. */
const patchFileOf = (name: string): RegExp =>
  new RegExp(`(^|/)${escapeRegExp(name).replace('/', '(\\+|__|-|%2F)')}(\\+\\d|@|-npm-|\\.patch)`, 'i');
/** Yarn's `patch:` protocol, and an entry of `patchedDependencies`. */
const patchEntryOf = (name: string): RegExp =>
  new RegExp(
    `patch:${escapeRegExp(name)}@[^"]*|(?<=["'\\s])${escapeRegExp(name)}(@[^\\s"':]+)?["']?\\s*:\\s*["']?[^\\s"']+\\.(patch|diff)`,
    'g',
  );

export const patches: Rule = {
  id: 'patches',
  summary: 'Keep on v1 a project that patches v1, or a dependency that would be raised',
  details: 'v2 would not get the patch. This covers patch-package and the patches of pnpm, Yarn and bun.',
  *checkProject(migrated): Iterable<PackageReport> {
    const files = filesAroundMigration(migrated, (it) =>
      /(\.patch|(^|\/)(package\.json|pnpm-workspace\.yaml))$/.test(it),
    );
    const raised = migrated.subprojects.flatMap((it) => upgradesMade(migrated, it).map(({ name }) => name));
    for (const name of new Set([V1, ...raised])) {
      const message = `The project patches ${name}, and the patch would be lost on v2`;
      const advice = 'Check whether v2 needs the change too. Then remove the patch, and run again.';
      const entries = files
        .filter(({ path }) => !path.endsWith('.patch'))
        .flatMap(({ path, text }) =>
          [...text.matchAll(patchEntryOf(name))].map(({ 0: entry, index }) => ({
            path,
            at: { start: index, end: index + entry.length },
          })),
        );
      const named = files.filter(({ path }) => path.endsWith('.patch') && patchFileOf(name).test(path));
      for (const place of entries.length > 0 ? entries : named.map(({ path }) => ({ path, at: { start: 0, end: 0 } })))
        yield { ...place, message, advice };
    }
  },
};
