import type { Status } from '../plan/plan.js';
import { patchBase } from './diff.js';
import { printable, printableLines } from './escape.js';
import { fullMessage, openFindings, rangeOf } from './locations.js';
import { count, heldBackLines, pathFrom, type RunResult, verdictOf } from './run-result.js';

const SHOWN_PER_LEVEL = 10;
const LEVELS = { todo: 'error', fixed: 'warning', notice: 'notice' } as const satisfies Record<Status, string>;

export function workflowCommand(name: string, text: string, properties: Record<string, string | number> = {}): string {
  const pairs = Object.entries(properties).map(([key, value]) => {
    const encoded = String(value).replace(/[%\r\n:,]/g, encodeURIComponent);
    return `${key}=${printable(encoded)}`;
  });
  const message = printableLines(text.replaceAll('%', '%25')).join('%0A');
  return `::${name}${pairs.length > 0 ? ' ' : ''}${pairs.join(',')}::${message}\n`;
}

/** Workflow commands that GitHub Actions turns into annotations. */
export function renderGithub(run: RunResult): string {
  const { plan, verification } = run;
  const base = patchBase(plan, run.cwd);
  const findings = openFindings(run);
  // The log keeps every place that needs a person. What the plan fixes is in the diff, so a sample will do.
  const fixed = findings.filter(({ status }) => status === 'fixed');
  const annotated = [...findings.filter(({ status }) => status !== 'fixed'), ...fixed.slice(0, SHOWN_PER_LEVEL)];
  const annotations = annotated.map((finding) => {
    const { start, end } = rangeOf(run, finding);
    return workflowCommand(LEVELS[finding.status], fullMessage(finding), {
      file: pathFrom(base, plan, finding.path),
      line: start.line,
      // GitHub takes columns only within one line.
      ...(start.line === end.line ? { col: start.column, endColumn: end.column } : { endLine: end.line }),
      title: `mcp-migrate (${finding.rule})`,
    });
  });
  const problems = [...heldBackLines({ plan, cwd: base }), ...(verification?.exitCode ? [verification.report] : [])];
  const unlisted = fixed.length - SHOWN_PER_LEVEL;
  return [
    ...problems.map((text) => workflowCommand('error', text, { title: 'mcp-migrate' })),
    ...annotations,
    unlisted > 0 ? `The migration also fixes ${count(unlisted, 'more place')}.\n` : '',
    `${verdictOf(run)}\n`,
  ].join('');
}
