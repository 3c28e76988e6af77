import { fileDiff, patchBase } from './diff.js';
import { exitCodeOf, isComplete, type Outcome, pathFrom, positionOf } from './outcome.js';

/** Goes up when a field is removed or changes its meaning. docs/cli.md describes the shape. */
const SHAPE_VERSION = 1;

export function renderJson(outcome: Outcome): string {
  const { plan, mode, installs, undoPatch, verification } = outcome;
  const base = patchBase(plan, outcome.cwd);
  const report = {
    version: SHAPE_VERSION,
    mode,
    exitCode: exitCodeOf(outcome),
    complete: isComplete(plan),
    root: plan.root,
    changes: plan.changes.map((change) => ({
      path: change.path,
      kind: change.kind,
      created: change.before === undefined,
      diff: fileDiff(change, pathFrom(base, plan, change.path)),
    })),
    findings: plan.findings.map((finding) => {
      const { rule, status, path, message, advice } = finding;
      return { rule, status, path, ...positionOf(outcome, finding), message, advice };
    }),
    packages: plan.packages.map(({ folder, name, heldBack, zod }) => ({ folder, name, heldBack, zod })),
    installs: installs.map(({ folder, manager }) => ({ folder, command: `${manager} install` })),
    statelessApplies: plan.statelessApplies,
    undoPatch,
    verification,
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}
