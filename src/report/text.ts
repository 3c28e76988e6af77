import { createColors } from 'picocolors';
import type { Finding } from '../plan/plan.js';
import { printable, printableLines, shellWord } from './escape.js';
import { applyCommand, nextStep } from './next-step.js';
import {
  checkLines,
  findingsWith,
  groupByCause,
  heldBackLines,
  heldFileLines,
  isComplete,
  pathFrom,
  placeOf,
  type RunResult,
  verdictOf,
  zodLines,
} from './run-result.js';

const PLACES_PER_NOTICE = 5;

type Colors = ReturnType<typeof createColors>;

function indented(indent: string, text: string | undefined): string[] {
  return text ? printableLines(text).map((line) => indent + line) : [];
}

function causes(run: RunResult, findings: Finding[], limit: number, colors: Colors): string[] {
  return groupByCause(findings).flatMap(({ rule, message, advice, findings }) => [
    `  ${printable(message)} ${colors.dim(`[${rule}]`)}`,
    ...findings
      .slice(0, limit)
      .flatMap((finding) => [
        `    ${colors.cyan(printable(placeOf(run, finding)))}`,
        ...indented('      ', advice ? undefined : finding.advice),
      ]),
    ...(findings.length > limit ? [`    and ${findings.length - limit} more`] : []),
    ...indented('    ', advice),
  ]);
}

/** The summary for a person at a terminal. Its last line is the next step. */
export function renderText(run: RunResult, useColor = false): string {
  const { plan, mode, cwd, undoPatch, verification } = run;
  const colors = createColors(useColor);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [colors.bold(title), ...lines] : [];
  const pending = mode === 'check' ? plan.changes.map(({ path }) => `  ${printable(pathFrom(cwd, plan, path))}`) : [];
  const undo = undoPatch && `To undo: ${applyCommand(run, undoPatch.base)} -R ${shellWord(undoPatch.path)}`;
  const offersStateless = plan.statelessApplies && !run.stateless;
  const sections = [
    [
      (isComplete(plan) ? colors.green : colors.yellow)(verdictOf(run)),
      ...[...checkLines(run), ...zodLines(run), ...heldBackLines(run)].map(printable),
    ],
    section('Would change', pending),
    section('Left to do', causes(run, findingsWith(plan, 'todo'), Infinity, colors)),
    section(
      'Stays on v1',
      heldFileLines(run).map((line) => `  ${printable(line)}`),
    ),
    section('Notices', causes(run, findingsWith(plan, 'notice'), PLACES_PER_NOTICE, colors)),
    verification ? [verification.report.trimEnd()] : [],
    [
      offersStateless ? 'Optional: --stateless also moves the serving code to the 2026-07-28 protocol.' : '',
      undo ?? '',
      nextStep(run),
    ]
      .filter(Boolean)
      .map(printable),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

/** A diff to read on a terminal, where the source's own escape codes must not act. */
export function diffForTerminal(diff: string, useColor: boolean): string {
  const colors = createColors(useColor);
  const paint = (line: string): string => {
    if (/^(diff |--- |\+\+\+ |new file )/.test(line)) return colors.bold(line);
    if (line.startsWith('@@')) return colors.cyan(line);
    return line.startsWith('+') ? colors.green(line) : line.startsWith('-') ? colors.red(line) : line;
  };
  return printableLines(diff).map(paint).join('\n');
}
