import { realpathSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Plan } from '../plan/plan.js';
import { UsageError } from '../plan/usage-error.js';
import { printable } from '../report/escape.js';
import { type Format, render } from '../report/formats.js';
import { exitCodeOf, type Install, type RunResult } from '../report/run-result.js';
import { diffForTerminal, renderText } from '../report/text.js';
import { type ApplyResult, applyPlan, checkGitState } from '../write/apply-plan.js';
import { installsFor, runInstall } from '../write/install.js';
import { recoverProject, refuseIfInterrupted, wasInterrupted } from '../write/journal.js';
import type { MigrateOptions } from './migrate-command.js';
import { usesColor, withProgress } from './terminal.js';
import { verifyPlan } from './verify-command.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function makePlan(paths: string[], options: MigrateOptions, mayWrite: boolean): Promise<Plan> {
  const { loadWorkspace, planMigration } = await import('../planner/engine.js');
  const { ignore, only, skip, zod, partial, stateless, typecheck, formatting } = options;
  let workspace = loadWorkspace({ paths, ignore });
  if (!mayWrite) refuseIfInterrupted(workspace.root);
  if (wasInterrupted(workspace.root)) {
    process.stderr.write('An earlier run was stopped while it wrote. Finishing it.\n');
    await recoverProject(workspace.root);
    workspace = loadWorkspace({ paths, ignore });
  }
  // Planning ends before inlined code pays for its compilation, which takes a quarter of the CPU time.
  setFlagsFromString('--no-turbo-inlining');
  // The same goes for code that is only warm. Later V8 releases lack these flags, and would say so on stderr.
  if (process.versions.v8.startsWith('11.3.'))
    setFlagsFromString('--interrupt-budget=500000 --semi-space-growth-factor=8');
  return withProgress((onProgress) =>
    planMigration(workspace, { only, skip, zod, partial, stateless, typecheck, formatting, onProgress }),
  );
}

/** Ctrl-C must not end the process between two files, so it becomes a request to stop. */
async function writeWhole(plan: Plan, force: boolean | undefined): Promise<ApplyResult> {
  const controller = new AbortController();
  const stop = (): void => controller.abort(new UsageError('Interrupted. Nothing was changed.'));
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    return await applyPlan(plan, { force, signal: controller.signal });
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

/** Returns the installs that failed. */
async function installAll(installs: Install[]): Promise<Install[]> {
  const failed: Install[] = [];
  for (const install of installs) {
    const label = printable(`\`${install.manager} install\` in ${install.folder}`);
    process.stderr.write(`Running ${label}\n`);
    const failure = await runInstall(install);
    if (!failure) continue;
    process.stderr.write(`${label} failed: ${failure}\n`);
    failed.push(install);
  }
  return failed;
}

async function print(run: RunResult, format: Format): Promise<void> {
  const { stdout, stderr } = process;
  if (format !== 'text') {
    const report = await render(run, format);
    stdout.write(format === 'diff' && stdout.isTTY ? diffForTerminal(report, usesColor(stdout)) : report);
  }
  // A diff cannot say what is left to do, so the summary goes beside it.
  const stream = format === 'text' ? stdout : format === 'diff' ? stderr : undefined;
  stream?.write(renderText(run, usesColor(stream)));
}

/** Plans, writes and reports. Returns the exit code. */
export async function migrate(paths: string[], options: MigrateOptions): Promise<number> {
  const mode = options.check ? 'check' : options.dryRun ? 'dry-run' : 'write';
  const plan = await makePlan(paths, options, mode === 'write');
  const installs = await installsFor(plan);
  const run: RunResult = { plan, mode, cwd: realpathSync('.'), installs, stateless: options.stateless };
  // A write that will be refused should not wait for the verifier first.
  if (options.verify && mode === 'write') checkGitState(plan, options);
  if (options.verify) run.verification = await verifyPlan(plan, options);
  if (mode === 'write' && run.verification?.exitCode) {
    if (options.format && options.format !== 'text') await print({ ...run, mode: 'dry-run' }, options.format);
    else process.stdout.write(`${run.verification.report}Nothing was written. --dry-run shows what was planned.\n`);
    return exitCodeOf(run);
  }
  if (mode === 'write') run.undoPatch = (await writeWhole(plan, options.force)).undoPatch;
  if (options.install) run.installs = await installAll(installs);
  run.installFailed = options.install && run.installs.length > 0;
  await print(run, options.format ?? (options.dryRun ? 'diff' : 'text'));
  return exitCodeOf(run);
}
