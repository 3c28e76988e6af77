import { stripVTControlCharacters } from 'node:util';
import { printable, printableLines } from '../report/escape.js';
import { codeSpan, prose } from '../report/markdown-text.js';
import { count } from '../report/run-result.js';
import { SERVED } from './checks/access.js';
import type { Check, Difference, OwnServing, Verification } from './result.js';

export type VerificationFormat = 'text' | 'json' | 'markdown';

const MOST_DIFFERENCES = 50;
const LONGEST_VALUE = 300;
const STDERR_LINES = 40;

const STATUS: Record<Check['status'], string> = { passed: 'passed', failed: 'FAILED', 'not-checked': 'not checked' };

function shorten(text: string): string {
  return printable(text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}… (${text.length} characters)` : text);
}

function show(value: unknown): string {
  return value === undefined ? '(none)' : shorten(JSON.stringify(value));
}

function requestOf({ request }: Difference): string | undefined {
  return (
    request &&
    (request.params && request.method !== 'initialize' ? `${request.method} ${show(request.params)}` : request.method)
  );
}

/** What the reader must not miss, so it stands above all else. */
function alarm({ differences }: Verification): string[] {
  const subjects = new Set(
    differences.filter(({ check, after }) => check === 'access' && after === SERVED).map((it) => it.subject),
  );
  return [...subjects].map((it) =>
    shorten(`A door has opened: ${it} serves callers without the credentials that the original demanded.`),
  );
}

function servingLine({ through, eras, needsSessions }: OwnServing): string {
  const served =
    eras.length > 1 ? 'the 2025 and 2026-07-28 eras' : `only the ${eras[0] === '2026' ? '2026-07-28' : '2025'} era`;
  if (through === 'stdio') return `Its own stdio serves ${served}. To a 2025 client, the process is one session.`;
  const sessions = !eras.includes('2026') || !needsSessions ? '' : ' for 2025 clients';
  return `Its own ${through} serves ${served}, and needs ${needsSessions ? 'sessions' : 'no sessions'}${sessions}.`;
}

function headline({ verdict, sdk, checks, notChecked }: Verification): string {
  const subject = checks.some(({ id }) => id === 'surface') ? 'server' : 'project';
  if (subject === 'project' && (verdict === 'same' || verdict === 'works'))
    return `There is no server to start. The tests pass${verdict === 'same' ? ' before and after' : ''}.`;
  const isPartial = notChecked.length > 0 || checks.some(({ status }) => status === 'not-checked');
  const versions = [sdk.before, sdk.after].flatMap((major) => (major ? `v${major}` : [])).join(' → ');
  const sentence = {
    same: isPartial ? 'The server is the same, in all that could be checked' : 'The server is the same',
    differs: `The ${subject} is not the same`,
    works: 'The server starts, lists and answers',
    fails: `The ${subject} failed the check`,
    'not-checked': `The ${subject} could not be checked`,
  }[verdict];
  return versions ? `${sentence} (SDK ${versions}).` : `${sentence}.`;
}

/** The lines that follow the differences. */
function remarks({ expected, accepted, notChecked, differences, checks, sdk, serving }: Verification): string[] {
  const kinds = Object.entries(expected).map(([kind, times]) => `${kind} ${times}`);
  const total = Object.values(expected).reduce((sum, times) => sum + times, 0);
  const hidden = differences.length - MOST_DIFFERENCES;
  const real = checks.flatMap(({ id }) => (id === 'calls' ? '--calls' : id === 'tests' ? '--test' : []));
  return [
    ...(hidden > 0 ? [`${count(hidden, 'more difference')} can be seen with --format json.`] : []),
    ...(total > 0 ? [`${count(total, 'expected v1 → v2 difference')}: ${kinds.join(', ')}.`] : []),
    ...(sdk.before === 1 && sdk.after === 1 ? ['Both sides run on v1, so this says nothing of v2.'] : []),
    ...serving.map(servingLine),
    ...accepted.map((line) => `Accepted: ${line}.`),
    ...notChecked.map((line) => `Not checked: ${line}.`),
    `Start-up code ran, in a scratch copy. ${real.length > 0 ? `Real handlers ran only for ${real.join(' and ')}.` : 'No real handler ran.'}`,
  ].map((line) => shorten(line));
}

function stderrLines(stderr: string): string[] {
  const lines = printableLines(stripVTControlCharacters(stderr).trim()).filter(
    (line) => !/^\s+at .*(\bnode:|host\.cjs:)/.test(line),
  );
  return stderr.trim() === '' ? [] : lines.slice(-STDERR_LINES).map(shorten);
}

function toText(result: Verification): string {
  const { entry, checks, differences, problem } = result;
  const table = checks.map(
    ({ id, status, summary }) => `  ${id.padEnd(10)} ${STATUS[status].padEnd(12)} ${shorten(summary)}`,
  );
  const shown = differences.slice(0, MOST_DIFFERENCES).map((difference) => {
    const request = requestOf(difference);
    return [
      shorten(`${difference.subject}: ${difference.field}`),
      ...(result.verdict === 'fails' ? [] : [`  before   ${show(difference.before)}`]),
      `  ${result.verdict === 'fails' ? 'got  ' : 'after'}    ${show(difference.after)}`,
      ...(request ? [`  request  ${request}`] : []),
    ];
  });
  const cause = problem
    ? [`${printable(problem.cause)}.`, ...stderrLines(problem.stderr).map((line) => `  | ${line}`)]
    : [];
  const blocks = [
    alarm(result),
    [`Verifying ${printable(entry ?? 'the project')}`, ...table],
    ...shown,
    cause,
    remarks(result),
    [headline(result)],
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

/** For a report that will be published. What a process prints may hold secrets that we have no way to know. */
export function withoutOutput(result: Verification): Verification {
  const { problem } = result;
  if (!problem?.stderr.trim()) return result;
  return { ...result, problem: { cause: `${problem.cause}. What it printed is only in the text format`, stderr: '' } };
}

function toMarkdown(result: Verification): string {
  const { entry, checks, differences, problem } = withoutOutput(result);
  const table = (heads: string[], rows: string[][]): string[] =>
    rows.length === 0
      ? []
      : [heads, heads.map(() => '---'), ...rows].map(
          (cells) => `| ${cells.map((cell) => cell.replace(/(?<!\\)\|/g, '\\|')).join(' | ')} |`,
        );
  const rows = differences
    .slice(0, MOST_DIFFERENCES)
    .map((it) => [shorten(it.subject), shorten(it.field), show(it.before), show(it.after), requestOf(it) ?? ''])
    .map((cells) => cells.map((cell) => cell && codeSpan(cell)));
  const blocks = [
    alarm(result).map((line) => `**${prose(line)}**`),
    [`### ${headline(result)}`],
    entry ? [`Entry: ${codeSpan(entry)}`] : [],
    table(
      ['Check', 'Result', 'Detail'],
      checks.map((it) => [it.id, STATUS[it.status], prose(shorten(it.summary))]),
    ),
    table(['Subject', 'Field', 'Before', 'After', 'Request'], rows),
    problem ? [`${prose(problem.cause)}.`] : [],
    remarks(result).map((line) => `- ${prose(line)}`),
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

export function renderVerification(result: Verification, format: VerificationFormat = 'text'): string {
  if (format === 'json') return `${JSON.stringify(result, null, 2)}\n`;
  return format === 'markdown' ? toMarkdown(result) : toText(result);
}
