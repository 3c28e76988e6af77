import type { Diagnostic } from 'vscode-languageserver/node';
import type { Finding, Plan } from '../plan/plan.js';
import { findingsWith } from '../report/run-result.js';
import {
  carriedTo,
  diagnosticOf,
  diagnosticsOf,
  documentOf,
  failureMark,
  type Marks,
  markedPaths,
} from './diagnostics.js';
import type { Project } from './project.js';

const keyOf = ({ range, message }: Diagnostic): string => `${range.start.line} ${message}`;
const placeOf = ({ path, range, rule, status }: Finding): string => `${path} ${range.start.line} ${rule} ${status}`;

/** The marks of one project: those of its latest plan, and those that only an earlier one could know. */
export class ProjectMarks {
  /** The checked plan takes the place of the quick one until the project changes. */
  private checked?: { revision: number; plan?: Plan; error?: Error };
  /** What only the last checked plan found. */
  private checkedOnly = new Map<string, Marks>();
  /** A plan of migrated code no longer has the notices of its migration. */
  private readonly notices = new Map<string, Marks>();
  /** These stand in while no plan can be made. */
  private readonly lastGood = new Map<string, Marks>();
  private failure?: { revision: number; error: Error };

  constructor(private readonly project: Project) {}

  get needsCheck(): boolean {
    return this.checked?.revision !== this.project.revision && this.plan() !== undefined;
  }

  paths(): Set<string> {
    const [plan, error] = [this.plan(), this.error()];
    return new Set([
      ...(plan ? markedPaths(plan) : this.lastGood.keys()),
      ...this.checkedOnly.keys(),
      ...this.notices.keys(),
      ...(error ? [failureMark(error)[0]] : []),
    ]);
  }

  of(path: string, text: string): Diagnostic[] {
    const [plan, error] = [this.plan(), this.error()];
    const own = plan ? diagnosticsOf(plan, path, text) : carriedTo(text, this.lastGood.get(path));
    if (plan) this.lastGood.set(path, { text, diagnostics: own });
    const isChecked = plan !== undefined && plan === this.checked?.plan;
    const earlier = [isChecked ? undefined : this.checkedOnly.get(path), this.notices.get(path)];
    const known = new Set(own.map(keyOf));
    const kept = earlier.flatMap((it) => carriedTo(text, it)).filter((it) => !known.has(keyOf(it)));
    const [failed, mark] = error ? failureMark(error) : [];
    return [...own, ...kept, ...(mark && failed === path ? [mark] : [])];
  }

  /** `revision` is the project's at the start of the check. */
  setChecked(revision: number, result: { plan?: Plan; error?: Error }): void {
    if (revision !== this.project.revision) return;
    this.checked = { revision, ...result };
    if (!result.plan) return;
    const quick = new Set(this.project.quickPlan().findings.map(placeOf));
    const further = result.plan.findings.filter((it) => !quick.has(placeOf(it)));
    this.checkedOnly = this.marksFor(further, (path) => this.project.textOf(path));
  }

  keepNotices(applied: Plan): void {
    const notices = findingsWith(applied, 'notice').map((it) => ({
      ...it,
      range: { start: it.positionAfter, end: it.positionAfter },
    }));
    const textAfter = (path: string): string | undefined =>
      applied.changes.find((it) => it.path === path)?.after ?? this.project.textOf(path);
    for (const [path, marks] of this.marksFor(notices, textAfter)) this.notices.set(path, marks);
  }

  private marksFor(findings: Finding[], textOf: (path: string) => string | undefined): Map<string, Marks> {
    const marks = new Map<string, Marks>();
    for (const finding of findings) {
      const { text, diagnostics } = marks.get(finding.path) ?? { text: textOf(finding.path) ?? '', diagnostics: [] };
      marks.set(finding.path, { text, diagnostics: [...diagnostics, diagnosticOf(documentOf(text), finding)] });
    }
    return marks;
  }

  private error(): Error | undefined {
    return [this.failure, this.checked].find((it) => it?.revision === this.project.revision)?.error;
  }

  private plan(): Plan | undefined {
    const { revision } = this.project;
    if (this.checked?.plan && this.checked.revision === revision) return this.checked.plan;
    if (this.failure?.revision === revision) return undefined;
    try {
      return this.project.quickPlan();
    } catch (error) {
      this.failure = { revision, error: error as Error };
      return undefined;
    }
  }
}
