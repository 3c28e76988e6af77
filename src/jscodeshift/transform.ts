// jscodeshift sends whatever a transform requires through Babel. So this bundle stays small, and a child process plans.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Plan, PlanOptions } from '../plan/plan.js';
import { printable } from '../report/escape.js';
import { fileNotes, projectNote, shareOf } from '../report/one-file.js';
import { locateFile } from '../write/locate-file.js';
import type { PlanRequest } from './planner.js';

type Transform = (
  file: { path?: string; source: string },
  api?: { report?: (message: string) => void },
  options?: PlanOptions,
) => string;

interface RunState {
  plan: Plan;
  seen: Set<string>;
  hasReportedProject: boolean;
}

function requestPlan(request: PlanRequest): Plan {
  const planner = fileURLToPath(new URL('planner.cjs', import.meta.url));
  const input = JSON.stringify(request);
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [planner], { input, maxBuffer: 2 ** 30 });
  if (status !== 0) throw error ?? new Error(stderr.toString().trim());
  return JSON.parse(stdout.toString());
}

/** A transform that applies the given rules, or all of them. */
export function createTransform(only?: string[]): Transform {
  const runs = new Map<string, RunState>();
  // Workers are children of the runner. With --run-in-band, this process is the runner.
  const runner = process.send ? process.ppid : process.pid;

  return ({ path: file = 'input.ts', source }, api, { zod, partial, stateless, typecheck } = {}) => {
    const { root, path } = locateFile(file);
    // jscodeshift hands on `--typecheck=false` as it was typed.
    const options = { only, zod, partial, stateless, typecheck: String(typecheck) !== 'false' };
    const key = JSON.stringify([root, options]);
    let run = runs.get(key);
    const planned = run?.plan.changes.find((change) => change.path === path)?.before ?? source;
    // A file that comes round again, or with another text, belongs to a new run.
    if (!run || run.seen.has(path) || planned !== source || !isOnDisk(file, source)) {
      const buffer = isOnDisk(file, source) ? undefined : { path, text: source };
      run = { plan: requestPlan({ root, options, runner, buffer }), seen: new Set(), hasReportedProject: false };
      if (!buffer) runs.set(key, run);
    }
    run.seen.add(path);

    const share = shareOf(run.plan, path, source);
    const notes = fileNotes(share, file);
    const note = !run.hasReportedProject && (share.change || share.obstacle) && projectNote(run.plan);
    if (note) notes.push(note);
    run.hasReportedProject ||= Boolean(note);
    for (const line of notes) api?.report?.(printable(line));
    return share.change?.before === source ? share.change.after : source;
  };
}

/** False for a text that a test or another transform made up. */
function isOnDisk(file: string, source: string): boolean {
  return existsSync(file) && readFileSync(file, 'utf8') === source;
}
