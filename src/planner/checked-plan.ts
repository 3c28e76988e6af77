// Check, repair, check again. What is still wrong then becomes a place to do.
import type { PlanOptions, TypeCheck } from '../plan/plan.js';
import type { Report, Rule } from '../rule/rule.js';
import { type CompileError, failsWhenRun } from '../typecheck/compile-errors.js';
import { mayComeFromMissingPackage } from '../typecheck/new-errors.js';
import type { Holds } from './holds.js';
import { runsAllRules } from './notes.js';
import { Pass } from './pass.js';
import type { PlanCheck, PlanError } from './plan-check.js';
import { withProjectChanges } from './project-pass.js';
import { type Repaired, repair } from './repair-pass.js';
import { type Revisions, revised, workspaceWith } from './revisions.js';
import { type Survey, survey } from './survey.js';

export interface Checked {
  revisions: Revisions;
  typecheck: TypeCheck;
  /** The new errors that no repair made go, each with its message. */
  left: { path: string; message: string }[];
}

/** One repair can bring out an error that the first had hidden. */
const MAX_ROUNDS = 3;
const MAX_LINE = 240;

function messageOf({ code, lines }: CompileError): string {
  const shown = [...new Set([lines[0] ?? '', lines.at(-1) ?? ''])];
  return `TS${code}: ${shown.map((line) => (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)}…` : line)).join(' ')}`;
}

function reportOf(error: PlanError, options: PlanOptions): Report {
  const at = { start: error.start, end: error.end };
  const message = `This does not compile on v2. ${messageOf(error)}`;
  if (error.coverage === 'excluded' && !failsWhenRun(error))
    return {
      at,
      message,
      advice: 'No tsconfig includes this file, so only an editor will show the error.',
      notice: true,
    };
  const blocks = error.isNew && runsAllRules(options) && !options.partial && options.zod !== 'upgrade';
  const advice = blocks
    ? 'Run again with --partial, which migrates it anyway, and then fix the error by hand.'
    : undefined;
  return { at, message, advice, blocks };
}

export function checkAndRepair(
  rules: Rule[],
  original: Survey,
  sources: Revisions,
  planned: Revisions,
  holds: Holds,
  check: PlanCheck,
  options: PlanOptions,
): Checked {
  const { workspace } = original.project;
  const isSure = (error: PlanError): boolean => check.seesAllOf(error.path) || !mayComeFromMissingPackage(error);
  const all = check.errorsOf(planned);
  const inDeclarations = all.filter((error) => !check.checked.has(error.path) && check.seesAllOf(error.path));
  const complete = (revisions: Revisions): Revisions =>
    withProjectChanges(rules, original, revisions, holds, options, inDeclarations);
  const mayChange = (path: string): boolean => workspace.isTarget(path) && !holds.has(path);

  let state: Repaired = { revisions: sources, errors: all.filter(({ path }) => check.checked.has(path)), count: 0 };
  for (let round = 0, count = -1; round < MAX_ROUNDS && state.errors.length > 0 && state.count > count; round++) {
    count = state.count;
    const migrated = survey(workspaceWith(workspace, state.revisions), options);
    state = repair(migrated, state, { rules, check, options, mayChange, complete });
  }

  let revisions = state.count > 0 || inDeclarations.length > 0 ? complete(state.revisions) : planned;
  const errors = state.errors.filter(
    (error) =>
      error.path.search(/\.jsonc?$/) < 0 &&
      isSure(error) &&
      (error.isNew || (error.involvesSdk && check.wasOnV2(error.path) && !holds.has(error.path))),
  );
  if (errors.length > 0) {
    const pass = new Pass(survey(workspaceWith(workspace, revisions), options), options);
    for (const error of errors) pass.report(error.path, 'type-errors', reportOf(error, options));
    revisions = revised(revisions, pass.finish());
  }
  const status = [...check.checked].every((path) => check.seesAllOf(path)) ? 'full' : 'partial';
  return {
    revisions,
    typecheck: { status, files: check.checked.size, repairs: state.count },
    left: errors.filter(({ isNew }) => isNew).map((error) => ({ path: error.path, message: messageOf(error) })),
  };
}
