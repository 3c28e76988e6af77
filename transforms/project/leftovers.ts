import { dropsV1 } from '../../src/analysis/dependencies.js';
import type { PackageReport, Rule } from '../../src/core/rule.js';
import { SOURCE_FILE } from '../../src/core/source.js';
import { foldersFrom } from '../../src/workspace/package.js';

const PATCH = /(^|\/)@modelcontextprotocol(\+|__|-)sdk[^/]*\.patch$/;

export const leftovers: Rule = {
  id: 'leftovers',
  summary: 'Report whatever still names v1',
  details: `The migrated text is read afresh, so this does not rest on what the other rules believe they did. It also reports files that
cannot be parsed, v1 outside the target, and patches of v1.`,
  *checkProject(outcome): Iterable<PackageReport> {
    for (const unit of outcome.units) {
      const { workspace } = unit.project;
      for (const [path, specifiers] of outcome.v1Left(unit)) {
        if (outcome.isSettled(path)) continue;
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
    const dropping = outcome.units.filter(({ pkg }) => dropsV1(outcome, pkg));
    for (const path of dropping[0]?.project.workspace.paths ?? []) {
      if (!path.endsWith('.patch') || !PATCH.test(path)) continue;
      const { folder } = (dropping[0] as (typeof dropping)[number]).project.packageOf(path);
      if (!dropping.some(({ pkg }) => foldersFrom(pkg.folder).includes(folder))) continue;
      const advice = 'Carry over what v2 still needs of it, then remove the patch and its entry in the manifest.';
      yield { path, at: { start: 0, end: 0 }, message: 'This patch changes v1, and v2 does not get it', advice };
    }
  },
};
