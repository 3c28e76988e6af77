import { fileDiff, patchBase } from './diff.js';
import { exitCodeOf, isComplete, pathFrom, positionOf, type RunResult } from './run-result.js';

/** Goes up when a field is removed or changes its meaning. docs/cli.md describes the shape. */
const SHAPE_VERSION = 1;

export function renderJson(run: RunResult): string {
  const { plan, mode, installs, undoPatch, verification } = run;
  const base = patchBase(plan, run.cwd);
  const report = {
    version: SHAPE_VERSION,
    mode,
    exitCode: exitCodeOf(run),
    complete: isComplete(plan),
    root: plan.root,
    changes: plan.changes.map((change) => ({
      path: change.path,
      kind: change.kind,
      created: change.before === undefined,
      deleted: change.deleted,
      diff: fileDiff(change, pathFrom(base, plan, change.path)),
    })),
    findings: plan.findings.map((finding) => {
      const { rule, status, path, message, cause, advice } = finding;
      return { rule, status, path, ...positionOf(run, finding), message, cause, advice };
    }),
    packages: plan.packages.map(({ folder, name, heldBack, zod }) => ({ folder, name, heldBack, zod })),
    held: plan.held,
    typecheck: plan.typecheck,
    unformatted: plan.unformatted,
    installs: installs.map(({ folder, manager }) => ({ folder, command: `${manager} install` })),
    statelessApplies: plan.statelessApplies,
    undoPatch,
    verification,
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}
