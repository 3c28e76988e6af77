import { posix } from 'node:path';
import { replace, type Span } from '../../src/edit/edits.js';
import type { MigratedProject, PackageReport, Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { packageNameOf, V1, V2_RANGES, ZOD_3_RANGE, ZOD_4_RANGE } from '../../src/sdk/packages.js';
import type { Document } from '../../src/syntax/source.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';
import { isInside } from '../../src/workspace/package.js';
import { zodPlan } from '../zod/decision.js';
import { dropsV1, filesAroundMigration, v2PackagesUsed } from './dependencies.js';
import { installCommands } from './install-commands.js';
import { type Block, blocksIn } from './markdown/blocks.js';
import { exampleOf, mayShowV1 } from './markdown/examples.js';
import { upgradesMade } from './upgrades/decision.js';

type Place = Report & { at: Span };

const DOCUMENT = /\.(mdx?|markdown|rst|adoc)$/i;
/** These tell of the past, or set v1 beside what came after it. */
const HISTORY =
  /(^|\/)(change(log|s)|history|releases?|[^/]*(migrat|upgrad))[^/]*$|(^|\/)(\.changeset|changelogs?|adrs?)\//i;
const DECLARATION = new RegExp(`^([ \\t>]*)"${V1}":[ \\t]*"[^"]*"`, 'gm');
const MENTION = new RegExp(`${V1}(?![\\w-])`, 'g');
const known = new WeakMap<Document, { key: string; results: Map<Block, string | Place> }>();

function notMigrated(at: Span, reason: string): Place {
  return {
    at: { start: at.start, end: at.start },
    message: 'This example shows v1, and mcp-migrate cannot rewrite it',
    advice: `${reason}. Update it by hand.`,
    notice: true,
  };
}

/** For each block that shows v1, its new code or the reason why there is none. */
function migrateBlocks(
  migrated: MigratedProject,
  subprojects: Subproject[],
  document: Document,
): Map<Block, string | Place> {
  const isOnZod3 = subprojects.some(
    (it) => it.fact(zodPlan).decision?.action === 'adapt' && it.fact(zodPlan).range === ZOD_3_RANGE,
  );
  const raised = subprojects.flatMap((it) => upgradesMade(migrated, it)).map(({ name }) => [name, '^1.0.0']);
  const dependencies = { [V1]: '^1.32.0', zod: isOnZod3 ? ZOD_3_RANGE : ZOD_4_RANGE, ...Object.fromEntries(raised) };
  const manifest = JSON.stringify({ type: 'module', dependencies });
  const generated = new Set(
    subprojects
      .flatMap((it) => it.sources.flatMap(({ path }) => migrated.needsOf(path)))
      .map((it) => posix.parse(it).name),
  );
  const key = manifest + [...generated];
  if (known.get(document)?.key === key) return known.get(document)?.results ?? new Map();

  const results = new Map<Block, string | Place>();
  const examples = blocksIn(document.text).flatMap((block, index) => {
    const example = exampleOf(block);
    if (example === 'unreadable')
      results.set(block, notMigrated(block.at, 'It is not complete enough to be read as code'));
    return typeof example === 'object' ? { ...example, block, path: `block${index}.${example.extension}` } : [];
  });
  const files = new Map([['package.json', manifest], ...examples.map(({ path, text }) => [path, text] as const)]);
  const outcomes = examples.length > 0 ? migrated.migrateExamples(files) : undefined;
  for (const { block, path, text: before, unwrap } of examples) {
    const { text = before, needs = [], obstacle = undefined } = outcomes?.get(path) ?? {};
    const missing = needs.find((it) => !generated.has(posix.parse(it).name));
    const reason = obstacle ?? (missing && 'It would need a helper that the project does not have');
    results.set(block, reason ? notMigrated(block.at, reason) : unwrap(text));
  }
  known.set(document, { key, results });
  return results;
}

function* reportsOn(migrated: MigratedProject, subprojects: Subproject[], document: Document): Iterable<Place> {
  const { text } = document;
  const blocks = [...migrateBlocks(migrated, subprojects, document)];
  const shown = blocks.flatMap(([, result]) => (typeof result === 'string' ? specifiersIn(result) : []));
  const imported = [...new Set(shown.map(packageNameOf))].filter((name) => name in V2_RANGES).sort();
  const packages = imported.length > 0 ? imported : v2PackagesUsed(migrated, subprojects);
  const covered: Span[] = [];
  const isOpen = (offset: number): boolean => !covered.some(({ start, end }) => start <= offset && offset < end);
  for (const [{ at, code, write }, result] of blocks) {
    if (result === code) continue;
    covered.push(at);
    yield typeof result === 'string'
      ? { at, message: 'This example shows v1', fix: [replace(at, write(result))] }
      : result;
  }
  const declarations = (packages.length > 0 ? [...text.matchAll(DECLARATION)] : []).map(
    ({ 0: line, 1: margin, index }): Place => {
      const at = { start: index, end: index + line.length };
      const rows = packages.map((name) => `${margin}"${name}": "${V2_RANGES[name]}"`);
      return {
        at,
        message: 'This example shows v1',
        fix: [replace(at, rows.join(text.includes('\r\n') ? ',\r\n' : ',\n'))],
      };
    },
  );
  for (const report of [...installCommands(text, packages), ...declarations].filter(({ at }) => isOpen(at.start))) {
    covered.push(report.at);
    yield report;
  }
  const left = [...text.matchAll(MENTION)].find(({ index }) => isOpen(index));
  if (left)
    yield {
      at: { start: left.index, end: left.index + V1.length },
      message: 'This text still names v1',
      advice: 'The project no longer depends on it. Reword the text if it is about the present.',
      notice: true,
    };
}

export const docs: Rule = {
  id: 'docs',
  summary: 'Migrate the examples and install commands in Markdown',
  details: `Each code block goes through the same rules as a source file. An undeclared \`server\` counts as the SDK's. A block that cannot be
rewritten, and prose that names v1, get a notice. Changelogs and migration guides stay as they are.`,
  *checkProject(migrated): Iterable<PackageReport> {
    const workspace = migrated.subprojects[0]?.project.workspace;
    const isCandidate = (path: string): boolean =>
      DOCUMENT.test(path) && !HISTORY.test(path) && !!workspace?.isTarget(path);
    for (const document of filesAroundMigration(migrated, isCandidate)) {
      const { path, text } = document;
      if (!text.includes(V1) && !mayShowV1(text)) continue;
      const { folder } = (migrated.subprojects[0] as Subproject).project.packageOf(path);
      const subprojects = migrated.subprojects.filter(
        ({ pkg }) => isInside(pkg.folder, folder) || isInside(folder, pkg.folder),
      );
      if (subprojects.some(({ pkg }) => dropsV1(migrated, pkg)))
        for (const report of reportsOn(migrated, subprojects, document)) yield { ...report, path };
    }
  },
};
