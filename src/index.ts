import { realpathSync } from 'node:fs';
import type { Plan, PlanOptions } from './plan/plan.js';
import type { Format } from './report/formats.js';
import type { Verification, VerifyOptions } from './verify/verify.js';
import type { WorkspaceOptions } from './workspace/workspace.js';
import { recoverProject, refuseIfInterrupted } from './write/journal.js';

export type * from './plan/plan.js';
export { isUsageError } from './plan/usage-error.js';
export type { Format } from './report/formats.js';
export { isComplete } from './report/run-result.js';
export type { Check, Difference, OwnServing, Verification, VerifyOptions } from './verify/verify.js';
export type { WorkspaceOptions } from './workspace/workspace.js';
export { type ApplyOptions, type ApplyResult, applyPlan as apply } from './write/apply-plan.js';

/** Works out the migration of a project. It writes nothing and runs none of the project's code. */
export async function plan(options: WorkspaceOptions & PlanOptions = {}): Promise<Plan> {
  const { loadWorkspace, planMigration } = await import('./planner/engine.js');
  const workspace = loadWorkspace(options);
  refuseIfInterrupted(workspace.root);
  return planMigration(workspace, options);
}

/** Starts the server in scratch copies, before and after `plan` or `against` a git revision, and compares them. */
export async function verify(options: VerifyOptions = {}): Promise<Verification> {
  return (await import('./verify/verify.js')).verify(options);
}

/** What `mcp-migrate --dry-run --format FORMAT` prints for this plan when it is run in the plan's root. */
export async function report(migration: Plan, format: Format = 'text'): Promise<string> {
  const [{ render }, { installsFor }] = await Promise.all([
    import('./report/formats.js'),
    import('./write/install.js'),
  ]);
  const installs = await installsFor(migration);
  return render({ plan: migration, mode: 'dry-run', cwd: realpathSync(migration.root), installs }, format);
}

/** Takes back the writes of a run that was killed, as the command does by itself. Otherwise it does nothing. */
export async function recover(options: WorkspaceOptions = {}): Promise<void> {
  const { loadWorkspace } = await import('./planner/engine.js');
  await recoverProject(loadWorkspace(options).root);
}
