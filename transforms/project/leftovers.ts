import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import { SCOPE, V1 } from '../../src/sdk/packages.js';
import { SOURCE_FILE } from '../../src/syntax/source.js';
import { filesAroundMigration } from './dependencies.js';

function* mocksOfV1(migrated: MigratedProject): Iterable<PackageReport> {
  for (const { path } of filesAroundMigration(migrated, (it) => it.includes(`__mocks__/${V1}`)))
    yield {
      path,
      at: { start: 0, end: 0 },
      message: 'This file mocks a v1 module by its path',
      advice: `Move it to __mocks__/${SCOPE}/, under the name of the v2 package.`,
    };
}

export const leftovers: Rule = {
  id: 'leftovers',
  summary: 'Report whatever still names v1',
  details: `The migrated text is read afresh, so this does not rest on what the other rules believe they did. It also reports files that
cannot be parsed, and v1 outside the target.`,
  *checkProject(migrated): Iterable<PackageReport> {
    for (const subproject of migrated.subprojects) {
      const { workspace } = subproject.project;
      for (const [path, specifiers] of migrated.v1Left(subproject)) {
        if (migrated.isSettled(path)) continue;
        const text = workspace.read(path)?.text ?? '';
        for (const specifier of new Set(specifiers)) {
          const start = Math.max(0, text.indexOf(specifier));
          const advice = /^https?:/.test(specifier)
            ? 'Import it with npm: in place of the URL, and run again.'
            : SOURCE_FILE.test(path)
              ? 'Write a plain import of the v2 package here. v1 stays declared until then.'
              : 'Move the code that uses the SDK into a .ts or .js file and run again.';
          yield { path, at: { start, end: start + specifier.length }, message: 'This still names v1', advice };
        }
      }
    }
    yield* mocksOfV1(migrated);
  },
};
