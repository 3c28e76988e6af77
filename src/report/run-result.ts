import { join, relative, sep } from 'node:path';
import type { Finding, Plan, Position, Status } from '../plan/plan.js';

/** One package manager command that brings a folder's installed packages in line with its manifests. */
export interface Install {
  /** Absolute. */
  folder: string;
  manager: string;
}

/** A saved diff of a run, which `git apply -R` undoes when it is run in `base`. */
export interface UndoPatch {
  path: string;
  base: string;
}

/** A plan and what was done with it: all that a report needs. */
export interface RunResult {
  plan: Plan;
  mode: 'write' | 'dry-run' | 'check';
  /** The folder that reported paths are relative to. */
  cwd: string;
  /** The installs that the user has yet to run. */
  installs: Install[];
  installFailed?: boolean;
  /** Whether `--stateless` was given. */
  stateless?: boolean;
  /** The patch that undoes the run, where git cannot. */
  undoPatch?: UndoPatch;
  /** What `--verify` found. */
  verification?: { exitCode: 0 | 1 | 2; report: string };
}

export function findingsWith(plan: Plan, status: Status): Finding[] {
  return plan.findings.filter((finding) => finding.status === status);
}

/** Whether nothing is left for a person to do once the plan is applied. */
export function isComplete(plan: Plan): boolean {
  return findingsWith(plan, 'todo').length === 0 && plan.packages.every(({ heldBack }) => !heldBack);
}

export function exitCodeOf({ plan, mode, verification, installFailed }: RunResult): 0 | 1 | 2 {
  const isPending = !isComplete(plan) || installFailed || (mode === 'check' && plan.changes.length > 0);
  return verification?.exitCode || (isPending ? 1 : 0);
}

/** A path of the plan as seen from `folder`, with forward slashes. */
export function pathFrom(folder: string, plan: Plan, path: string): string {
  if (folder === plan.root) return path;
  return relative(folder, join(plan.root, path)).replaceAll(sep, '/') || '.';
}

/** Where the finding is in the file that is on disk now. */
export function positionOf({ mode }: RunResult, finding: Finding): Position {
  return mode === 'write' ? finding.positionAfter : finding.range.start;
}

export function placeOf(run: RunResult, finding: Finding): string {
  const { line, column } = positionOf(run, finding);
  return `${pathFrom(run.cwd, run.plan, finding.path)}:${line}:${column}`;
}

export interface Cause {
  rule: string;
  message: string;
  /** Set if it is the same for all the findings. */
  advice?: string;
  findings: Finding[];
}

export function groupByCause(findings: Finding[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const finding of findings) {
    const { rule, message, advice } = finding;
    const cause = causes.get(message) ?? { rule, message, advice, findings: [] };
    if (cause.advice !== advice) cause.advice = undefined;
    cause.findings.push(finding);
    causes.set(message, cause);
  }
  return [...causes.values()];
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The result in one sentence or two. */
export function verdictOf({ plan, mode }: RunResult): string {
  const places = findingsWith(plan, 'todo').length;
  const left = places > 0 ? `${count(places, 'place')} left to do by hand.` : 'Some packages stay on v1.';
  if (plan.changes.length === 0) return isComplete(plan) ? 'Nothing to migrate.' : `No file changed. ${left}`;
  const files = count(plan.changes.length, 'file');
  const done = mode === 'write' ? `Migrated ${files} to MCP SDK v2.` : `Would migrate ${files} to MCP SDK v2.`;
  return `${done} ${isComplete(plan) ? 'Nothing is left to do by hand.' : left}`;
}

/** One line for each zod decision. Packages that share a reason share the line. */
export function zodLines({ plan, cwd }: RunResult): string[] {
  const folders = new Map<string, string[]>();
  for (const { zod, folder, heldBack } of plan.packages) {
    if (!zod || heldBack || plan.changes.length === 0) continue;
    folders.set(zod.reason, [...(folders.get(zod.reason) ?? []), pathFrom(cwd, plan, folder)]);
  }
  return [...folders].map(([reason, names]) => {
    const which = names.length > 3 ? count(names.length, 'package') : names.join(', ');
    return plan.packages.length > 1 ? `zod (${which}): ${reason}` : `zod: ${reason}`;
  });
}

export function heldBackLines({ plan, cwd }: Pick<RunResult, 'plan' | 'cwd'>): string[] {
  return plan.packages.flatMap(({ heldBack, name, folder }) => {
    const path = pathFrom(cwd, plan, folder);
    const label = path === '.' ? (name ?? 'This package') : name ? `${name} (${path})` : path;
    return heldBack ? [`${label} stays on v1: ${heldBack}`] : [];
  });
}

/** What the compiler has checked, in one line. */
export function checkLines({ plan: { typecheck, changes } }: Pick<RunResult, 'plan'>): string[] {
  const { status, files = 0, repairs = 0 } = typecheck ?? {};
  if (status === 'off') return changes.length > 0 ? ['Type check: off, so nothing was checked or repaired'] : [];
  if (files === 0) return [];
  const done = `${count(files, 'file')} checked${repairs > 0 ? `, ${count(repairs, 'place')} repaired` : ''}`;
  return [
    status === 'full'
      ? `Type check: ${done}`
      : `Type check: partial, since not all dependencies are installed (${done})`,
  ];
}

/** Each file that stays on v1, and why. */
export function heldFileLines({ plan, cwd }: Pick<RunResult, 'plan' | 'cwd'>): string[] {
  return (plan.held ?? []).map(({ path, because }) => {
    const isCode = !/\.(json|ya?ml)$/.test(because);
    const why =
      because === path
        ? 'has code that needs a change by hand'
        : `${isCode ? 'shares SDK objects with' : 'cannot move because of'} ${pathFrom(cwd, plan, because)}`;
    return `${pathFrom(cwd, plan, path)} ${why}`;
  });
}
