import type { ts } from 'ts-morph';
import { applyEdits, EditConflict } from '../../../src/edit/apply-edits.js';
import type { Conversion, ConversionContext, NodeReport } from '../../../src/rule/rule.js';
import type { Subproject } from '../../../src/rule/subproject.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { Refusal, refusalsIn } from './refusal.js';
import { Rewrite } from './rewrite.js';

/** The servers of a package that a rule has converted so far, and what it has to say of the others. */
export class Conversions {
  readonly done: Rewrite;
  readonly reports: NodeReport[] = [];

  readonly subproject: Subproject;

  constructor(private readonly context: ConversionContext) {
    this.subproject = context.subproject;
    this.done = new Rewrite(context.subproject, context.fileOf);
  }

  get result(): Conversion {
    const { done, reports } = this;
    return { reports, edits: new Map([...done.sources].map((source) => [source, done.editsFor(source)])) };
  }

  /** Keeps what `work` does and returns nothing, or takes it back and returns why. */
  tryTo(at: ts.Node, work: (rewrite: Rewrite) => void): Refusal[] {
    const refusal = this.done.tentatively(() => {
      work(this.done);
      this.assertWritable(at);
    });
    if (refusal instanceof Refusal) return refusalsIn(refusal);
    for (const notice of this.done.notices) this.report({ ...notice, notice: true });
    return [];
  }

  report(report: NodeReport): void {
    const isSame = ({ at, message }: NodeReport): boolean => at === report.at && message === report.message;
    const isTarget = this.subproject.project.workspace.isTarget(sourceOf(report.at).path);
    if (isTarget && !this.reports.some(isSame)) this.reports.push(report);
  }

  /** A fault in one file must not leave the others of a conversion changed. */
  private assertWritable(at: ts.Node): void {
    const rewrite = this.done;
    for (const source of rewrite.sources) {
      if (!this.subproject.project.workspace.isTarget(source.path))
        throw new Refusal(
          at,
          'outside-target',
          `The server is set up in ${source.path}, which is outside the paths to migrate`,
        );
      const error = this.context.rejected.get(source.path);
      if (error !== undefined)
        throw new Refusal(at, 'does-not-compile', `The converted code does not compile: ${error}`);
      try {
        applyEdits(source.text, rewrite.editsFor(source));
      } catch (error) {
        if (error instanceof EditConflict)
          throw new Refusal(at, 'route-shape', 'mcp-migrate does not recognise how this server is served');
        throw error;
      }
    }
  }
}
