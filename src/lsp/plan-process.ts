// Planning is synchronous and the type check takes seconds, so the checked plan is made here, in a process of its own.
import type { Plan, PlanOptions } from '../plan/plan.js';
import { loadWorkspace, planMigration } from '../planner/engine.js';
import { isInside } from '../workspace/package.js';

export interface PlanJob {
  root: string;
  /** Only the files in it may change. */
  folder: string;
  buffers: [path: string, text: string][];
  options: PlanOptions;
}

export type PlanNews = { step: 'plan' | 'check' } | { plan: Plan } | { error: string };

function tell(news: PlanNews): void {
  // It fails only where the server has ended, and then nobody waits for the plan.
  process.send?.(news, undefined, undefined, (error) => error && process.exit());
}

process.once('message', ({ root, folder, buffers, options }: PlanJob) => {
  let current = '';
  const onProgress: PlanOptions['onProgress'] = (_done, _total, step) => {
    if (step !== current) tell({ step });
    current = step;
  };
  try {
    const disk = loadWorkspace({ cwd: root });
    for (const [path, text] of buffers) disk.override(path, text);
    const workspace = disk.fork((path) => isInside(path, folder) && disk.isTarget(path));
    tell({ plan: planMigration(workspace, { ...options, onProgress }) });
  } catch (error) {
    tell({ error: (error as Error).message });
  }
});
