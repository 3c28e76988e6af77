import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import { SCOPE, V1 } from '../../src/sdk/packages.js';
import { SOURCE_FILE } from '../../src/syntax/source.js';
import { filesAroundMigration } from './dependencies.js';

const PATCH = /(^|\/)@modelcontextprotocol(\+|__|-)sdk[^/]*\.patch$/;

/** Files that are about v1 by their name alone. */
function* namedAfterV1(migrated: MigratedProject): Iterable<PackageReport> {
  const at = { start: 0, end: 0 };
  for (const { path } of filesAroundMigration(migrated, (it) => it.includes(SCOPE))) {
    if (PATCH.test(path)) {
      const advice = 'Carry over what v2 still needs of it, then remove the patch and its entry in the manifest.';
      yield { path, at, message: 'This patch changes v1, and v2 does not get it', advice };
    } else if (path.includes(`__mocks__/${V1}`)) {
      yield {
        path,
        at,
        message: 'This file mocks a v1 module by its path',
        advice: `Move it to __mocks__/${SCOPE}/, under the name of the v2 package.`,
      };
    }
  }
}

export const leftovers: Rule = {
  id: 'leftovers',
  summary: 'Report whatever still names v1',
  details: `The migrated text is read afresh, so this does not rest on what the other rules believe they did. It also reports files that
cannot be parsed, v1 outside the target, and patches of v1.`,
  *checkProject(migrated): Iterable<PackageReport> {
    for (const subproject of migrated.subprojects) {
      const { workspace } = subproject.project;
      for (const [path, specifiers] of migrated.v1Left(subproject)) {
        if (migrated.isSettled(path)) continue;
        const text = workspace.read(path)?.text ?? '';
        for (const specifier of new Set(specifiers)) {
          const start = Math.max(0, text.indexOf(specifier));
          const advice = SOURCE_FILE.test(path)
            ? 'Write a plain import of the v2 package here. v1 stays declared until then.'
            : 'Move the code that uses the SDK into a .ts or .js file and run again.';
          yield { path, at: { start, end: start + specifier.length }, message: 'This still names v1', advice };
        }
      }
    }
    yield* namedAfterV1(migrated);
  },
};
