// A pass for one rule that changes several files at once. It sees v2 alone, and meets no other rule's edits.
import { importListOf } from '../edit/import-lists.js';
import type { PlanOptions } from '../plan/plan.js';
import type { Rule } from '../rule/rule.js';
import { isSelected } from '../rule/selection.js';
import type { Subproject } from '../rule/subproject.js';
import { isTestPath, sourceOf } from '../syntax/source.js';
import type { Holds } from './holds.js';
import { Pass } from './pass.js';
import { type Revisions, workspaceWith } from './revisions.js';
import { type Survey, survey } from './survey.js';

/** The subprojects in which the rule may have work. */
export function convertible(rule: Rule, original: Survey, holds: Holds, options: PlanOptions): Subproject[] {
  const { isTarget } = original.project.workspace;
  return original.subprojects.filter(
    (subproject) =>
      !holds.reasonFor(subproject) &&
      subproject.sources.some(
        ({ path, text }) => !isTestPath(path) && isTarget(path) && !holds.has(path) && rule.mayConvert?.(text, options),
      ),
  );
}

export function convert(
  rule: Rule,
  original: Survey,
  earlier: Revisions,
  holds: Holds,
  rejected: ReadonlyMap<string, string>,
  options: PlanOptions,
): Revisions {
  const wanted = convertible(rule, original, holds, options);
  if (wanted.length === 0) return new Map();
  const { workspace } = original.project;
  const migrated = survey(
    workspaceWith(
      workspace.fork((path) => workspace.isTarget(path) && !holds.has(path)),
      earlier,
    ),
    options,
  );
  const pass = new Pass(migrated, options);
  for (const { pkg, sources } of wanted) {
    pass.run(rule.id, pkg.exists ? pkg.manifestPath : (sources[0]?.path ?? ''), () => {
      const conversion = rule.convert?.({
        subproject: migrated.subprojectAt(pkg.manifestPath),
        fileOf: pass.fileOf,
        rejected,
      });
      for (const report of conversion?.reports ?? [])
        pass.report(sourceOf(report.at).path, rule.id, { blocks: false, ...report });
      for (const [source, edits] of (isSelected(options, rule.id) && conversion?.edits) || []) {
        const file = pass.fileOf(source.tree);
        file.edits.push(...edits);
        // New imports of the SDK go where the transport's stood.
        for (const statement of source.tree.statements.filter((it) => it.getText().includes('ServerTransport'))) {
          const list = importListOf(statement, source, file.layout);
          if (list) file.imports.moved.set(list, list.bindings);
        }
      }
    });
  }
  return pass.finish(false);
}
