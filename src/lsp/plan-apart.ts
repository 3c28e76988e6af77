import { fork } from 'node:child_process';
import type { Plan } from '../plan/plan.js';
import type { PlanJob, PlanNews } from './plan-process.js';

/** Work that the user can watch and stop. */
export interface Progress {
  signal: AbortSignal;
  report(message: string): void;
}

const STEPS = { plan: 'planning', check: 'checking types' };

/** Makes a plan while this process goes on answering the editor. */
export function planApart(job: PlanJob, { signal, report }: Progress): Promise<Plan> {
  return new Promise((resolve, reject) => {
    const child = fork(new URL('plan-process.cjs', import.meta.url), {
      signal,
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const stop = (): boolean => child.kill();
    process.once('exit', stop);
    child.on('message', (news: PlanNews) => {
      if ('step' in news) report(STEPS[news.step]);
      else if ('plan' in news) resolve(news.plan);
      else reject(new Error(news.error));
    });
    child.on('error', reject);
    child.on('close', (code, cause) => {
      process.off('exit', stop);
      reject(new Error(`The process that checks the plan ended with ${cause ?? code}.`));
    });
    child.send(job);
  });
}
