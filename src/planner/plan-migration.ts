import { migrationRules, rules, servingRules } from '../../transforms/index.js';
import { zodPlan } from '../../transforms/zod/decision.js';
import type { FileChange, PackageOutcome, Plan, PlanOptions } from '../plan/plan.js';
import { UsageError } from '../plan/usage-error.js';
import { isTestPath } from '../syntax/source.js';
import type { Workspace } from '../workspace/workspace.js';
import { runLaterPass } from './later-pass.js';
import { Pass } from './pass.js';
import type { Revision } from './revisions.js';

const writeRank = ({ kind, before }: FileChange): number => (kind === 'manifest' ? 2 : before === undefined ? 0 : 1);

function outcomesOf(pass: Pass, changes: FileChange[]): PackageOutcome[] {
  const changed = new Set(changes.map(({ path }) => path));
  return pass.subprojects
    .filter(
      (subproject) =>
        subproject.isInReach && (pass.heldBack.has(subproject) || subproject.paths.some((path) => changed.has(path))),
    )
    .map((subproject) => {
      const { folder, manifest, manifestPath } = subproject.pkg;
      const heldBack = pass.heldBack.get(subproject);
      const zod = heldBack ? undefined : subproject.fact(zodPlan).decision;
      return {
        folder,
        ...(manifest.name && { name: manifest.name }),
        needsInstall: changed.has(manifestPath),
        ...(heldBack && { heldBack }),
        ...(zod && { zod }),
      };
    });
}

/** Works out everything that a run would do. It reads files and writes none. */
export function planMigration(workspace: Workspace, options: PlanOptions = {}): Plan {
  const unknown = [...(options.only ?? []), ...(options.skip ?? [])].find(
    (id) => !rules.some((rule) => rule.id === id),
  );
  if (unknown !== undefined) throw new UsageError(`There is no rule "${unknown}". \`mcp-migrate rules\` lists them.`);
  const pass = new Pass(workspace, migrationRules, options);
  const revisions = new Map<string, Revision>(pass.drafts);
  const serving = pass.subprojects
    .filter((subproject) => !pass.heldBack.has(subproject))
    .flatMap((subproject) => subproject.sources)
    .filter(({ path, text }) => text.includes('ServerTransport') && !isTestPath(path) && workspace.isTarget(path));
  for (const rule of servingRules) {
    if (serving.some(({ text }) => rule.mayConvert?.(text, options)))
      runLaterPass(workspace, pass, revisions, rule, options);
  }
  const drafts = [...revisions.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
  const changes = drafts.flatMap((draft) => draft.change() ?? []).sort((a, b) => writeRank(a) - writeRank(b));
  return {
    root: workspace.root,
    changes,
    findings: drafts.flatMap((draft) => draft.findings()),
    packages: outcomesOf(pass, changes),
    statelessApplies: serving.some(({ text }) =>
      servingRules.some((rule) => rule.id === 'stateless' && rule.mayConvert?.(text, { stateless: true })),
    ),
  };
}
