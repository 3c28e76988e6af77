import { count } from '../report/run-result.js';
import type { Call } from '../runtime/messages.js';

export type CheckId = 'access' | 'types' | 'surface' | 'behaviour' | 'wire' | 'route' | 'calls' | 'tests';

export interface Check {
  id: CheckId;
  status: 'passed' | 'failed' | 'not-checked';
  /** What was compared, or why nothing was. */
  summary: string;
}

export interface Difference {
  check: CheckId;
  /** Such as "tool add", "prompt greet", "server", or a file for a type error. */
  subject: string;
  field: string;
  /** Left out where that side has no such value. */
  before?: unknown;
  after?: unknown;
  /** The request that shows it. */
  request?: Call;
}

/** What the project's own serving code offers at one place. */
export interface OwnServing {
  /** Such as "route /mcp" or "stdio". */
  through: string;
  eras: ('2025' | '2026')[];
  /** Whether a 2025 client must open a session before it can call anything. */
  needsSessions: boolean;
}

export interface Verification {
  /** `works` and `fails` stand for `same` and `differs` where there is no original to compare with. */
  verdict: 'same' | 'differs' | 'works' | 'fails' | 'not-checked';
  exitCode: 0 | 1 | 2;
  /** Relative to the project's root. */
  entry?: string;
  /** The major version of the SDK that each side's server ran on. */
  sdk: { before?: 1 | 2; after?: 1 | 2 };
  checks: Check[];
  /** How the working tree, or the migrated side, serves by itself. Empty where that was not tried. */
  serving: OwnServing[];
  differences: Difference[];
  /** How often each expected v1 → v2 difference was seen. These fail nothing. */
  expected: Record<string, number>;
  /** The places at which zod 4 parses differently in a way that is accepted. These fail nothing. */
  accepted: string[];
  /** The parts of checks that could not be made. */
  notChecked: string[];
  /** What ended the run early, or made its tests fail. */
  problem?: { cause: string; stderr: string };
}

/** What one check has found so far. */
export class Findings {
  differences: Difference[] = [];
  readonly expected: string[] = [];
  readonly accepted = new Set<string>();
  readonly notChecked = new Set<string>();
  readonly serving: OwnServing[] = [];
  /** Set once something has really been compared. */
  passed?: string;
  /** Shown if nothing has. */
  skipped = 'the run ended before this check';

  constructor(readonly id: CheckId) {}

  /** Keeps the first request that shows a difference in a field. */
  differ(difference: Omit<Difference, 'check'>): void {
    if (!this.has(difference)) this.differences.push({ check: this.id, ...difference });
  }

  has({ subject, field }: Pick<Difference, 'subject' | 'field'>): boolean {
    return this.differences.some((known) => known.subject === subject && known.field === field);
  }

  toCheck(): Check {
    const { id, differences, passed, skipped } = this;
    if (differences.length > 0) return { id, status: 'failed', summary: count(differences.length, 'difference') };
    return passed === undefined
      ? { id, status: 'not-checked', summary: skipped }
      : { id, status: 'passed', summary: passed };
  }
}
