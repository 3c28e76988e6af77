// oxfmt is asynchronous and planning is not, so it runs in this process: jobs on stdin, outcomes on stdout.
import { createRequire } from 'node:module';
import { json } from 'node:stream/consumers';
import type { FormatConfig } from 'oxfmt';
import type { TextEdit } from '../plan/plan.js';
import type { Formatter } from './formatter.js';
import { gapEdits } from './gap-edits.js';

export interface Job {
  path: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
  formatters: Omit<Formatter, 'importOrder'>[];
}

export interface Outcome {
  /** Of `after`. */
  edits: TextEdit[];
  /** The index of the formatter that was followed. */
  followed: number;
  /** Whether oxfmt gave exactly what the project's formatter had left. */
  isExact: boolean;
}

/** A file that differs from oxfmt's layout more often than once in so many lines is not laid out by these options. */
const LINES_PER_DIFFERENCE = 12;

const oxfmt = createRequire(import.meta.url)('oxfmt') as typeof import('oxfmt');

/** Keeps the byte order mark and the line ends, which git and editors decide. */
async function format(path: string, text: string, options: FormatConfig): Promise<string | undefined> {
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const endOfLine = /^.*\r\n/.test(text) ? 'crlf' : 'lf';
  const { code, errors } = await oxfmt.format(path, text.slice(mark.length), { ...options, endOfLine });
  return errors.length === 0 ? mark + code : undefined;
}

function applied(text: string, edits: TextEdit[]): string {
  const pieces = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join('') + text.slice(edits.at(-1)?.end ?? 0);
}

async function follow({ path, before = '', after, formatters }: Job, followed: number): Promise<Outcome | undefined> {
  const { options, formatAs = path } = formatters[followed] as Formatter;
  if (!options) return undefined;
  const [baseline, target] = await Promise.all([
    before && format(formatAs, before, options),
    format(formatAs, after, options),
  ]);
  if (baseline === undefined || target === undefined) return undefined;
  const differences = gapEdits(before, baseline);
  if (before && differences.length * LINES_PER_DIFFERENCE > before.split('\n').length) return undefined;
  // Where the two formatters differed before, the project's has the last word.
  const theirs = new Set(differences.map(({ key }) => key));
  const edits = gapEdits(after, target).flatMap(({ key, ...edit }) => (theirs.has(key) ? [] : edit));
  const isExact = differences.length === 0;
  const isSameCode = isExact || (await format(formatAs, applied(after, edits), options)) === target;
  return isSameCode ? { edits, followed, isExact } : undefined;
}

async function formatChanged(job: Job): Promise<Outcome | undefined> {
  let best: Outcome | undefined;
  for (let index = 0; index < job.formatters.length && !best?.isExact; index++) {
    const outcome = await follow(job, index);
    if (outcome?.isExact || !best) best = outcome;
  }
  return best;
}

async function formatAll(jobs: Job[]): Promise<(Outcome | undefined)[]> {
  const outcomes = await Promise.all(jobs.map((job) => (job.before === undefined ? undefined : formatChanged(job))));
  const proven = new Set(
    jobs.flatMap(({ path, formatters }, index) =>
      /\.[cm]?[jt]sx?$/.test(path) ? formatters[outcomes[index]?.followed ?? -1]?.tool : [],
    ),
  );
  // A new file follows the formatter that the changed code is seen to follow.
  const formatNew = async (job: Job): Promise<Outcome | undefined> => {
    const seen = job.formatters.findIndex(({ tool }) => proven.has(tool));
    const index = seen >= 0 ? seen : job.formatters.findIndex(({ isConfigured }) => isConfigured);
    const outcome = index >= 0 ? await follow(job, index) : undefined;
    return outcome && { ...outcome, isExact: seen >= 0 };
  };
  return Promise.all(jobs.map((job, index) => (job.before === undefined ? formatNew(job) : outcomes[index])));
}

json(process.stdin)
  .then((jobs) => formatAll(jobs as Job[]))
  .then((outcomes) => process.stdout.write(JSON.stringify(outcomes)));
