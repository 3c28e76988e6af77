import type { Finding, Range } from '../plan/plan.js';
import type { RunResult } from './run-result.js';

/** The findings that have a place on disk now: once the plan is written, what it fixed is gone. */
export function openFindings({ plan, mode }: RunResult): Finding[] {
  return plan.findings.filter(({ status }) => status !== 'fixed' || mode !== 'write');
}

export function rangeOf({ mode }: RunResult, { range, positionAfter }: Finding): Range {
  return mode === 'write' ? { start: positionAfter, end: positionAfter } : range;
}

export function fullMessage({ message, advice }: Finding): string {
  return advice ? `${message}\n${advice}` : message;
}
