import type { Status } from '../plan/plan.js';
import { patchBase } from './diff.js';
import { hunksOf } from './hunks.js';
import { codeBlock, codeSpan, htmlText, prose } from './markdown-text.js';
import {
  checkLines,
  count,
  findingsWith,
  groupByCause,
  heldBackLines,
  heldFileLines,
  pathFrom,
  placeOf,
  type RunResult,
  verdictOf,
  zodLines,
} from './run-result.js';

/** GitHub's limits. Sizes are counted in bytes, which is never fewer than characters. */
export const COMMENT_LIMIT = 65_536;
export const SUMMARY_LIMIT = 1024 * 1024;
/** Room for the word on what was cut, and for a marker that a caller adds. */
const RESERVED = 600;

/** A piece that is shown whole or not at all. */
interface Block {
  text: string;
  counts?: 'place' | 'diff';
}

function adviceText(advice: string | undefined, indent: string): string {
  if (!advice) return '';
  return `\n${advice.includes('\n') ? codeBlock(advice, '', indent) : `${indent}${prose(advice)}\n`}\n`;
}

function* findingBlocks(run: RunResult, status: Status, title: string): Generator<Block> {
  let heading = `\n### ${title}\n\n`;
  for (const { rule, message, advice, findings } of groupByCause(findingsWith(run.plan, status))) {
    heading += `- ${prose(message)} (${codeSpan(rule)})\n${adviceText(advice, '  ')}`;
    for (const finding of findings) {
      const own = adviceText(advice ? undefined : finding.advice, '    ');
      yield { text: `${heading}  - ${codeSpan(placeOf(run, finding))}\n${own}`, counts: 'place' };
      heading = '';
    }
  }
}

function* blocks(run: RunResult): Generator<Block> {
  const { plan, cwd, verification } = run;
  yield { text: `## MCP SDK v2 migration\n\n**${verdictOf(run)}**\n` };
  for (const line of [...checkLines(run), ...heldBackLines(run), ...zodLines(run)])
    yield { text: `\n${prose(line)}\n` };
  if (verification) {
    const verdict = ['passed', 'found differences', 'could not run'][verification.exitCode];
    yield { text: `\n### Verification ${verdict}\n\n` };
    yield { text: codeBlock(verification.report) };
  }
  yield* findingBlocks(run, 'todo', 'Left to do');
  if (plan.held?.length) yield { text: '\n### Stays on v1\n\n' };
  for (const line of heldFileLines(run)) yield { text: `- ${prose(line)}\n` };
  yield* findingBlocks(run, 'notice', 'Notices');
  if (plan.changes.length > 0) yield { text: '\n### Changes\n' };
  for (const change of plan.changes) {
    const name = `<code>${htmlText(pathFrom(cwd, plan, change.path))}</code>${change.before === undefined ? ' (new)' : ''}`;
    const diff = codeBlock(hunksOf(change), 'diff');
    yield { text: `\n<details><summary>${name}</summary>\n\n${diff}\n</details>\n`, counts: 'diff' };
  }
}

export function renderMarkdown(run: RunResult, limit = COMMENT_LIMIT): string {
  const cut = { place: 0, diff: 0, other: 0 };
  let [markdown, room] = ['', limit - RESERVED];
  for (const { text, counts } of blocks({ ...run, cwd: patchBase(run.plan, run.cwd) })) {
    const size = Buffer.byteLength(text);
    // A later place would stand under the wrong cause, but a later diff stands by itself.
    if (size > room || (counts === 'place' && cut.place > 0)) cut[counts ?? 'other']++;
    else [markdown, room] = [markdown + text, room - size];
  }
  if (cut.place + cut.diff + cut.other === 0) return markdown;
  const missing = (['place', 'diff'] as const).filter((it) => cut[it] > 0).map((it) => count(cut[it], it));
  const what = missing.length > 0 ? `, which leaves out ${missing.join(' and ')}` : '';
  return `${markdown}\n**This report is truncated** to fit GitHub's limit${what}. Run \`mcp-migrate --dry-run\` to see it all.\n`;
}
