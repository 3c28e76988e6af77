import { posix } from 'node:path';
import type {
  ArtifactChange,
  ArtifactLocation,
  Fix,
  Invocation,
  Log,
  Region,
  ReportingDescriptor,
  Result,
} from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import type { FileChange, Range, Status } from '../plan/plan.js';
import { patchBase } from './diff.js';
import { lineEdits } from './line-edits.js';
import { fullMessage, openFindings, rangeOf } from './locations.js';
import { pathFrom, type RunResult } from './run-result.js';

const LEVELS = { todo: 'error', fixed: 'warning', notice: 'note' } as const satisfies Record<Status, Result.level>;
const FILE_RULE = { id: 'migrate-file', summary: 'The migration changes or adds this file' };
const HELD_RULE = { id: 'package-stays-on-v1', summary: 'A package cannot move to v2' };
/** Code scanning refuses a run that has more. */
const MOST_RESULTS = 25_000;
const TOP: Range = { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

function regionOf({ start, end }: Range): Region {
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

function replacementsOf({ before = '', after, edits }: FileChange): ArtifactChange['replacements'] {
  if (before === '') return [{ deletedRegion: regionOf(TOP), insertedContent: { text: after } }];
  return lineEdits(before, edits).map(({ range: { start, end }, newText }) => ({
    deletedRegion: {
      startLine: start.line + 1,
      startColumn: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    },
    insertedContent: { text: newText },
  }));
}

function describeRule(id: string, summary: string): ReportingDescriptor {
  const help = `${summary}. Run \`mcp-migrate\` to apply the fixes. A result at the level "error" has none, and its message says what to write.`;
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary}. This is a step in moving from the MCP TypeScript SDK v1 to v2.` },
    help: { text: help },
  };
}

/** What is left to do comes first, and then what carries a fix. */
function mostImportant(results: Result[]): Result[] {
  if (results.length <= MOST_RESULTS) return results;
  const rankOf = ({ level, fixes }: Result): number => (level === 'error' ? 0 : fixes ? 1 : level === 'note' ? 2 : 3);
  return results.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_RESULTS);
}

/** SARIF 2.1.0. A file's edits only work together, so they are one fix, carried by the file's first result. */
export function renderSarif(run: RunResult, rules: readonly { id: string; summary: string }[]): string {
  const { plan, mode } = run;
  const base = patchBase(plan, run.cwd);
  const artifact = (path: string): ArtifactLocation => ({
    uri: pathFrom(base, plan, path).split('/').map(encodeURIComponent).join('/'),
    uriBaseId: '%SRCROOT%',
  });
  const resultAt = (ruleId: string, level: Result.level, text: string, path: string, range = TOP): Result => ({
    ruleId,
    level,
    message: { text },
    locations: [{ physicalLocation: { artifactLocation: artifact(path), region: regionOf(range) } }],
  });
  const fixFor = (change: FileChange): Fix => ({
    description: { text: 'Migrate this file. Apply the fixes of the other files with it.' },
    artifactChanges: [{ artifactLocation: artifact(change.path), replacements: replacementsOf(change) }],
  });
  const pending = new Map(mode === 'write' ? [] : plan.changes.map((change) => [change.path, change]));
  const results = openFindings(run).map((finding) => {
    const { rule, status, path } = finding;
    const result = resultAt(rule, LEVELS[status], fullMessage(finding), path, rangeOf(run, finding));
    const change = status === 'fixed' ? pending.get(path) : undefined;
    return change && pending.delete(path) ? { ...result, fixes: [fixFor(change)] } : result;
  });
  for (const change of pending.values()) {
    results.push({ ...resultAt(FILE_RULE.id, 'warning', FILE_RULE.summary, change.path), fixes: [fixFor(change)] });
  }
  for (const { heldBack, folder } of plan.packages) {
    if (heldBack) results.push(resultAt(HELD_RULE.id, 'error', heldBack, posix.join(folder, 'package.json')));
  }
  const summaries = new Map([...rules, FILE_RULE, HELD_RULE].map(({ id, summary }) => [id, summary]));
  const kept = mostImportant(results);
  const ids = new Set(kept.map(({ ruleId = '' }) => ruleId));
  const described = [...ids].map((id) => describeRule(id, summaries.get(id) ?? id));
  const text = `${results.length - kept.length} of ${results.length} results are left out, since a run takes no more.`;
  const cut: Invocation = {
    executionSuccessful: true,
    toolExecutionNotifications: [{ level: 'warning', message: { text } }],
  };
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'mcp-migrate', version: manifest.version, rules: described } },
        columnKind: 'utf16CodeUnits',
        invocations: kept === results ? undefined : [cut],
        results: kept,
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
