import type { PackageReport, Rule } from '../../src/rule/rule.js';
import { versionOf } from '../../src/workspace/versions.js';
import { dropsV1 } from './dependencies.js';

export const typescriptVersion: Rule = {
  id: 'typescript-version',
  summary: 'Report a TypeScript that cannot read the types of v2',
  details: 'They need TypeScript 5. A new compiler can find new errors anywhere, so that step is left to you.',
  *checkProject(migrated): Iterable<PackageReport> {
    const users = migrated.subprojects.filter(
      (subproject) => dropsV1(migrated, subproject.pkg) && subproject.sources.some((source) => source.isTypeScript),
    );
    for (const declarer of new Set(users.flatMap(({ pkg }) => pkg.declarer('typescript') ?? []))) {
      const { workspace } = (users[0] as (typeof users)[number]).project;
      if (Number.parseInt(versionOf(workspace, declarer, 'typescript') ?? '5', 10) >= 5) continue;
      const start = workspace.read(declarer.manifestPath)?.text.search(/"typescript"\s*:/) ?? 0;
      yield {
        path: declarer.manifestPath,
        at: { start, end: start },
        message: 'TypeScript 4 cannot read the types of v2',
        advice: 'Raise it to 5 or later.',
      };
    }
  },
};
