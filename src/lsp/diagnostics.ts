// What a plan says about each file, as the editor's marks.
import { posix } from 'node:path';
import { type Diagnostic, DiagnosticSeverity, type Position, Range } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { FileChange, Finding, Plan, Position as PlanPosition } from '../plan/plan.js';
import { fullMessage } from '../report/locations.js';
import { shareOf } from '../report/one-file.js';
import { heldFileLines } from '../report/run-result.js';
import { V1 } from '../sdk/packages.js';

export const SOURCE = 'mcp-migrate';
export const MIGRATE_PACKAGE = 'Migrate this package';

// The code works as it is, on v1, so nothing is an error.
const { Warning, Information } = DiagnosticSeverity;
const MAX_NEW_LINES = 4;

/** The lines of a finding as the plan leaves them, where that is short enough to read in a hover. */
function newCode({ before = '', edits }: FileChange, document: TextDocument, { start, end }: Range): string {
  const [from, to] = [start.line, end.line + 1].map((line) => document.offsetAt({ line, character: 0 })) as number[];
  const near = edits.filter((edit) => edit.end > (from as number) && edit.start < (to as number));
  const head = before.slice(from, near[0]?.start);
  const lines = (head + near.map((it, index) => it.text + before.slice(it.end, near[index + 1]?.start ?? to)).join(''))
    .split('\n')
    .flatMap((line) => line.trim() || []);
  const isWhole = near.every((edit) => edit.start >= (from as number) && edit.end <= (to as number));
  return near.length > 0 && isWhole && lines.length > 0 && lines.length <= MAX_NEW_LINES ? lines.join('\n') : '';
}

export function diagnosticOf(document: TextDocument, finding: Finding, change?: FileChange): Diagnostic {
  const bom = document.getText().startsWith('\uFEFF') ? 1 : 0;
  const at = ({ line, column }: PlanPosition): Position => ({
    line: line - 1,
    character: column - 1 + (line === 1 ? bom : 0),
  });
  const range = { start: at(finding.range.start), end: at(finding.range.end) };
  const mark = { range, source: SOURCE, code: finding.rule };
  const message = fullMessage(finding);
  if (finding.status === 'notice') return { ...mark, severity: Information, message };
  if (finding.status === 'todo') return { ...mark, severity: Warning, message: `To do by hand: ${message}` };
  const code = change && newCode(change, document, range);
  const remedy = code ? `"${MIGRATE_PACKAGE}" makes it: ${code}` : `"${MIGRATE_PACKAGE}" changes it.`;
  return { ...mark, severity: Warning, message: `${message}\n${remedy}` };
}

export function documentOf(text: string): TextDocument {
  return TextDocument.create('', '', 0, text);
}

function rangesOf(document: TextDocument, word: string): Range[] {
  return [...document.getText().matchAll(new RegExp(`${word}[\\w/.-]*`, 'g'))].map(({ index, 0: found }) =>
    Range.create(document.positionAt(index), document.positionAt(index + found.length)),
  );
}

/** Every file that the plan may have something to say about. */
export function markedPaths({ findings, held = [], packages }: Plan): Set<string> {
  const manifests = packages.map(({ folder }) => posix.join(folder, 'package.json'));
  return new Set([...findings.map(({ path }) => path), ...held.map(({ path }) => path), ...manifests]);
}

export function diagnosticsOf(plan: Plan, path: string, text: string): Diagnostic[] {
  const document = documentOf(text);
  const { findings, obstacle } = shareOf(plan, path, text);
  const change = plan.changes.find((it) => it.path === path);
  const marks = findings.map((finding) => diagnosticOf(document, finding, change));
  const first = marks[0]?.range ?? Range.create(0, 0, 0, 0);
  const add = (severity: DiagnosticSeverity, message: string, ranges: Range[]): void => {
    for (const range of ranges.length > 0 ? ranges : [first]) marks.push({ range, severity, source: SOURCE, message });
  };
  const held = plan.held?.filter((it) => it.path === path);
  const [why] = heldFileLines({ plan: { ...plan, held }, cwd: plan.root });
  const outcome = plan.packages.find(({ folder }) => posix.join(folder, 'package.json') === path);
  if (why) add(Warning, `This stays on v1: ${why}`, rangesOf(document, V1));
  else if (obstacle && !outcome) add(Information, `This file cannot be migrated on its own: ${obstacle}`, []);
  if (outcome?.heldBack) add(Warning, `This package stays on v1: ${outcome.heldBack}`, rangesOf(document, V1));
  if (outcome?.zod) add(Information, `zod: ${outcome.zod.reason}`, rangesOf(document, '(?<=")zod(?=")'));
  return marks;
}

/** The mark for a plan that could not be made. It goes on the file that the error names, or else on the manifest. */
export function failureMark({ message }: Error): [path: string, mark: Diagnostic] {
  const [, path = 'package.json', line = '1'] = /^(.+) is malformed: (?:.* on line (\d+))?/.exec(message) ?? [];
  const range = Range.create(Number(line) - 1, 0, Number(line), 0);
  const severity = DiagnosticSeverity.Error;
  return [
    path,
    { range, severity, source: SOURCE, message: `Nothing can be migrated until this is fixed: ${message}` },
  ];
}

/** Marks that were made for one text of a file. */
export interface Marks {
  text: string;
  diagnostics: Diagnostic[];
}

/** Moves each mark to the nearest line with the same text. A mark whose line was edited goes. */
export function carriedTo(text: string, marks?: Marks): Diagnostic[] {
  if (!marks || marks.text === text) return marks?.diagnostics ?? [];
  const [before = [], after = []] = [marks.text, text].map((it) => it.replace(/^\uFEFF/, '').split(/\r?\n/));
  return marks.diagnostics.flatMap((mark) => {
    const { start, end } = mark.range;
    const [shift] = after
      .flatMap((line, index) => (line === before[start.line] ? index - start.line : []))
      .sort((a, b) => Math.abs(a) - Math.abs(b));
    if (shift === undefined) return [];
    return { ...mark, range: Range.create(start.line + shift, start.character, end.line + shift, end.character) };
  });
}
