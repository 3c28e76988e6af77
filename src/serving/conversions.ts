import type { ts } from 'ts-morph';
import { applyEdits, EditConflict } from '../core/apply-edits.js';
import type { Report } from '../core/rule.js';
import { sourceOf } from '../core/source.js';
import type { Unit } from '../core/unit.js';
import { Refusal } from './refusal.js';
import { type Files, Rewrite } from './rewrite.js';

export type NodeReport = Report & { at: ts.Node };

/** The servers of a package that a rule has converted so far, and what it has to say of the others. */
export class Conversions {
  readonly done: Rewrite;
  readonly reports: NodeReport[] = [];

  constructor(
    readonly unit: Unit,
    fileOf: Files,
    staleComment?: RegExp,
  ) {
    this.done = new Rewrite(unit, fileOf, staleComment);
  }

  /** Keeps what `work` does and returns nothing, or takes it back and returns why. */
  tryTo(at: ts.Node, work: (rewrite: Rewrite) => void): Refusal[] {
    const refusal = this.done.tentatively(() => {
      work(this.done);
      const obstacle = this.obstacleTo(this.done);
      if (obstacle) throw new Refusal(at, obstacle);
    });
    if (refusal instanceof Refusal) return [refusal, ...refusal.others];
    for (const notice of this.done.notices) this.report({ ...notice, notice: true });
    return [];
  }

  report(report: NodeReport): void {
    const isSame = ({ at, message }: NodeReport): boolean => at === report.at && message === report.message;
    const isTarget = this.unit.project.workspace.isTarget(sourceOf(report.at).path);
    if (isTarget && !this.reports.some(isSame)) this.reports.push(report);
  }

  /** A fault in one file must not leave the others of a conversion changed. */
  private obstacleTo(rewrite: Rewrite): string | undefined {
    for (const source of rewrite.sources) {
      if (!this.unit.project.workspace.isTarget(source.path))
        return `The server is set up in ${source.path}, which is outside the paths to migrate`;
      try {
        applyEdits(source.text, rewrite.editsFor(source));
      } catch (error) {
        if (error instanceof EditConflict) return 'The server is served in a way that mcp-migrate cannot take apart';
        throw error;
      }
    }
    return undefined;
  }
}
