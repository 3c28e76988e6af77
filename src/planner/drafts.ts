// Collects what the rules say about each file, and turns it into the plan's data.

import { type Applied, applyEdits, EditConflict } from '../edit/apply-edits.js';
import { type Edit, type Span, spanOf } from '../edit/edits.js';
import type { FileChange, Finding, PlanOptions, Position, Status } from '../plan/plan.js';
import type { Report } from '../rule/rule.js';
import { isSelected } from '../rule/selection.js';
import { SOURCE_FILE } from '../syntax/source.js';

export interface Note {
  rule: string;
  report: Report;
  status: Status;
}

function statusOf({ fix, notice }: Report): Status {
  return notice ? 'notice' : fix ? 'fixed' : 'todo';
}

/** What a rule that is left out of the run would fix is left to do, and its notices are dropped. */
export function notesFor(options: PlanOptions, rule: string, report: Report): Note[] {
  if (isSelected(options, rule)) return [{ rule, report, status: statusOf(report) }];
  if (report.notice) return [];
  const advice = report.advice ?? `The rule ${rule} does this, and was left out of the run.`;
  return [{ rule, report: { ...report, advice, blocks: false }, status: 'todo' }];
}

export function positionsIn(text: string): (offset: number) => Position {
  const starts = [text.startsWith('\uFEFF') ? 1 : 0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(0, offset - (starts[low] as number)) + 1 };
  };
}

export class Draft {
  notes: Note[] = [];
  readonly needs: string[] = [];
  private applied?: Applied;
  private appliedCount = 0;

  constructor(
    readonly path: string,
    /** Absent for a new file. */
    readonly before: string | undefined,
    readonly edits: Edit[] = [],
    private readonly verbatim: () => Span[] = () => [],
  ) {}

  get text(): string {
    return this.apply()?.text ?? this.before ?? '';
  }

  /** Where an offset of the file as it was ends up. */
  moved(offset: number): number {
    return this.apply()?.moved(offset) ?? offset;
  }

  /** Takes back every fix, and lists those places as left to do where `advice` says why. */
  withdraw(advice?: string): void {
    this.edits.length = 0;
    this.applied = undefined;
    this.notes = this.notes.flatMap((note) => {
      if (note.status !== 'fixed') return note;
      return advice ? { ...note, status: 'todo', report: { ...note.report, advice } } : [];
    });
  }

  change(): FileChange | undefined {
    const { path, before, needs } = this;
    const applied = this.apply();
    if (!applied || applied.text === before) return undefined;
    const kind = /(^|\/)(package\.json|pnpm-workspace\.yaml|\.yarnrc\.yml)$/.test(path)
      ? 'manifest'
      : SOURCE_FILE.test(path)
        ? 'source'
        : 'config';
    return { path, kind, ...(before !== undefined && { before }), after: applied.text, edits: applied.edits, needs };
  }

  findings(): Finding[] {
    if (this.notes.length === 0) return [];
    this.apply();
    const { path, before = '' } = this;
    const [inBefore, inAfter] = [positionsIn(before), positionsIn(this.text)];
    const located = this.notes
      .map((note) => ({ ...note, span: spanOf(note.report.at) }))
      .sort((a, b) => a.span.start - b.span.start);
    return located.map(({ rule, status, span, report: { message, cause, advice, quickFix } }) => ({
      rule,
      status,
      path,
      range: { start: inBefore(span.start), end: inBefore(span.end) },
      positionAfter: inAfter(this.moved(span.start)),
      message,
      ...(cause !== undefined && { cause }),
      ...(advice !== undefined && { advice }),
      ...(quickFix && { quickFix: applyEdits(before, quickFix, this.verbatim()).edits }),
    }));
  }

  private apply(): Applied | undefined {
    if (this.edits.length === 0) return undefined;
    if (this.applied && this.appliedCount === this.edits.length) return this.applied;
    try {
      this.applied = applyEdits(this.before ?? '', this.edits, this.verbatim());
      this.appliedCount = this.edits.length;
    } catch (error) {
      if (!(error instanceof EditConflict)) throw error;
      this.withdraw();
      const report: Report = {
        at: { start: error.offset, end: error.offset },
        message: 'Two of our fixes overlap here, which is a fault in mcp-migrate',
        advice: 'The file is left as it is. Move this place to v2 by hand and run again.',
      };
      this.notes.push({ rule: 'leftovers', report, status: 'todo' });
    }
    return this.applied;
  }
}
