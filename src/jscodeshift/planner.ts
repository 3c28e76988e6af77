// The child process of a jscodeshift worker: a request on stdin, the plan on stdout.
import { json } from 'node:stream/consumers';
import type { Plan, PlanOptions } from '../plan/plan.js';
import { refuseIfInterrupted } from '../write/journal.js';
import { sharedPlan } from './shared-plan.js';

export interface PlanRequest {
  root: string;
  options: PlanOptions;
  /** The id of the jscodeshift process that all workers of this run have in common. */
  runner: number;
  /** A text that is not the one on disk. */
  buffer?: { path: string; text: string };
}

async function answer({ root, options, runner, buffer }: PlanRequest): Promise<Plan> {
  refuseIfInterrupted(root);
  const { loadWorkspace, planMigration } = await import('../planner/engine.js');
  const workspace = loadWorkspace({ cwd: root });
  const makePlan = (): Plan => planMigration(workspace, options);
  if (!buffer) return sharedPlan(runner, JSON.stringify([root, options]), workspace, makePlan);
  workspace.override(buffer.path, buffer.text);
  return makePlan();
}

json(process.stdin)
  .then((request) => answer(request as PlanRequest))
  .then(
    (plan) => process.stdout.write(JSON.stringify(plan)),
    (error: Error) => {
      process.stderr.write(`mcp-migrate: ${error.message}\n`);
      process.exitCode = 2;
    },
  );
