// What the rules have said, as the planner keeps it.
import { type Span, spanOf } from '../edit/edits.js';
import type { PlanOptions, Status, TextEdit } from '../plan/plan.js';
import { isUsageError } from '../plan/usage-error.js';
import type { Report } from '../rule/rule.js';
import { isSelected } from '../rule/selection.js';

export interface Note extends Pick<Report, 'message' | 'cause' | 'advice'> {
  rule: string;
  status: Status;
  at: Span;
  blocks: boolean;
  /** A fault of ours, for which not even `--partial` changes the file. */
  isFault?: boolean;
  quickFix?: TextEdit[];
}

/** A note that keeps its file on v1, at its place in the original text. */
export interface Blocker extends Note {
  path: string;
}

/** A run that leaves out rules is a step on the way, and cannot promise a working project. */
export function runsAllRules({ only, skip }: PlanOptions): boolean {
  return !only?.length && !skip?.length;
}

/** What a rule that is left out of the run would fix is left to do, and its notices are dropped. */
export function noteOf(options: PlanOptions, rule: string, report: Report): Note | undefined {
  const { message, cause, advice, notice, fix } = report;
  const base = { rule, at: spanOf(report.at), message, cause };
  if (!isSelected(options, rule)) {
    const leftOut = `The rule ${rule} does this, and was left out of the run.`;
    return notice ? undefined : { ...base, advice: advice ?? leftOut, status: 'todo', blocks: false };
  }
  const status = notice ? 'notice' : fix ? 'fixed' : 'todo';
  return { ...base, advice, status, blocks: report.blocks ?? (status === 'todo' && runsAllRules(options)) };
}

export function faultNote(rule: string, what: string, offset = 0): Note {
  return {
    rule,
    status: 'todo',
    at: { start: offset, end: offset },
    message: `${what}. This is a fault in mcp-migrate, not in your code`,
    advice: 'Please report it. Until then, move this place to v2 by hand and run again with --partial.',
    blocks: true,
    isFault: true,
  };
}

/** Runs a rule, so that its failure costs one file and not the run. */
export function attempt<T>(rule: string, work: () => T, onFault: (note: Note) => void): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isUsageError(error) || process.env.MCP_MIGRATE_DEBUG) throw error;
    onFault(faultNote(rule, `The rule ${rule} failed here (${(error as Error).message})`));
    return undefined;
  }
}
