// The last pass: what the others changed or added is laid out as the project's formatter and linter want it.
import { applyEdits } from '../edit/apply-edits.js';
import { type Edit, replace } from '../edit/edits.js';
import { biome } from '../format/biome.js';
import { ConfigFiles } from '../format/config-files.js';
import { splitsSilencedLine } from '../format/directives.js';
import { type Formatter, JSON_FILE, PROSE_FILE } from '../format/formatter.js';
import { linterOrders } from '../format/import-orders.js';
import { importListEdits } from '../format/import-statements.js';
import { linterText, typeImportStyle } from '../format/linters.js';
import { type Fixer, ownCommands } from '../format/own-command.js';
import { oxfmt } from '../format/oxfmt.js';
import { prettier } from '../format/prettier.js';
import { runOxfmt } from '../format/run-oxfmt.js';
import { type Sorting, sortImports } from '../format/sort-imports.js';
import type { Unformatted } from '../plan/plan.js';
import { parse, SOURCE_FILE, Source } from '../syntax/source.js';
import type { Workspace } from '../workspace/workspace.js';
import { PlanCheck, type PlanError } from './plan-check.js';
import { changedPaths, type Revision, type Revisions, revised } from './revisions.js';
import type { Survey } from './survey.js';

function revisionOf({ path, text: before }: Revision, edits: Edit[]): [string, Revision][] {
  if (edits.length === 0) return [];
  const { text, edits: flat, moved } = applyEdits(before, edits);
  return text === before ? [] : [[path, { path, before, text, edits: flat, moved, needs: [], notes: [] }]];
}

function parsed({ path, text }: Revision): Source | undefined {
  const source = parse({ path, text, isUtf8: true });
  return source instanceof Source ? source : undefined;
}

function listEdits(files: ConfigFiles, revision: Revision): Edit[] {
  const { path, before = '', text } = revision;
  const style = SOURCE_FILE.test(path) ? typeImportStyle(files, path) : undefined;
  if (!style) return [];
  const modules = text.match(/(?<=\} from )['"].+?['"]/g) ?? [];
  const mayBreak = /[{,]\s*type \w/.test(text) || new Set(modules).size < modules.length;
  const source = mayBreak && parsed(revision);
  return source ? importListEdits(before, source, style) : [];
}

function sortingOf(files: ConfigFiles, revision: Revision, formatters: Formatter[]): Sorting | undefined {
  const { path, before } = revision;
  if (!SOURCE_FILE.test(path)) return undefined;
  const orders = [...formatters.flatMap((it) => it.importOrder ?? []), ...linterOrders(linterText(files, path))];
  if (orders.length === 0) return undefined;
  const original = before === undefined ? undefined : files.workspace.read(path);
  const [old, fresh] = [original && parse(original), parsed(revision)];
  return fresh && (!old || old instanceof Source) ? sortImports(old, fresh, orders) : undefined;
}

/** The files in which a line under `@ts-expect-error` is split, unless the compiler finds no harm in that. */
function unsafeToFormat(plain: Revisions, formatting: Revisions, original?: Survey): string[] {
  const split = [...formatting.values()].flatMap(({ path, before = '', edits }) =>
    splitsSilencedLine(before, edits) ? path : [],
  );
  if (split.length === 0 || !original) return split;
  const check = new PlanCheck(original);
  try {
    const [known, found] = [plain, revised(plain, formatting)].map((it) => check.errorsAfter(it, [], split).errors);
    const count = (errors: PlanError[] = [], path: string): number => errors.filter((it) => it.path === path).length;
    return split.filter((path) => !check.seesAllOf(path) || count(found, path) > count(known, path));
  } finally {
    check.close();
  }
}

/** `original` is given where the compiler may be asked. */
export function withFormatting(
  workspace: Workspace,
  revisions: Revisions,
  original?: Survey,
): { revisions: Revisions; unformatted: Unformatted[] } {
  const files = new ConfigFiles(workspace);
  const changed = changedPaths(revisions)
    .sort()
    .filter((path) => revisions.get(path)?.text && [SOURCE_FILE, JSON_FILE, PROSE_FILE].some((it) => it.test(path)))
    .map((path) => ({ path, formatters: [biome, oxfmt, prettier].flatMap((read) => read(files, path) ?? []) }));

  const step = (earlier: Revisions, editsOf: (revision: Revision, formatters: Formatter[]) => Edit[]): Revisions => {
    const later = changed.flatMap(({ path, formatters }) => {
      const revision = earlier.get(path) as Revision;
      return revisionOf(revision, editsOf(revision, formatters));
    });
    return revised(earlier, new Map(later));
  };
  const unsorted: { path: string; tool: Fixer }[] = [];
  const listed = step(revisions, (revision) => listEdits(files, revision));
  const sorted = step(listed, (revision, formatters) => {
    const { edits = [], isSure = true } = sortingOf(files, revision, formatters) ?? {};
    if (!isSure && files.majorOf('eslint', revision.path)) unsorted.push({ path: revision.path, tool: 'eslint' });
    return edits;
  });

  const jobs = changed
    .filter(({ formatters }) => formatters.length > 0)
    .map(({ path, formatters }) => {
      const { before, text } = sorted.get(path) as Revision;
      return { path, before, after: text, formatters };
    });
  const outcomes = runOxfmt(jobs);
  const formatting = new Map(
    jobs.flatMap(({ path }, index) =>
      revisionOf(sorted.get(path) as Revision, outcomes[index]?.edits.map((it) => replace(it, it.text)) ?? []),
    ),
  );
  const unsafe = unsafeToFormat(sorted, formatting, original);
  for (const path of unsafe) formatting.delete(path);
  const left = jobs.flatMap(({ path, formatters }, index) => {
    const outcome = outcomes[index];
    const formatter = outcome ? formatters[outcome.followed] : formatters.find(({ isConfigured }) => isConfigured);
    const isDone = outcome?.isExact && !formatter?.hasPlugins && !unsafe.includes(path);
    return formatter?.isConfigured && !isDone ? { path, tool: formatter.tool } : [];
  });
  return { revisions: revised(sorted, formatting), unformatted: ownCommands(files, [...unsorted, ...left]) };
}
