import { insert, replace, wrap } from '../../src/edit/edits.js';
import type { PackageReport, Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { callOf } from '../../src/syntax/nodes.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import { COMPONENT_FILE } from '../../src/workspace/v1-specifiers.js';
import { usesV1 } from '../errors/requests.js';
import { adaptersOf } from './adapter.js';
import { loadsOf, type Obstacle } from './audit.js';
import { zodPlan } from './decision.js';
import { dependenciesOnZod3 } from './surroundings.js';

const MARK = 'TODO(mcp-migrate): ';
const MARKED = /\/\* TODO\(mcp-migrate\): (zod 4 [^\n]*?) \*\//g;
const ADVICE =
  'Make it work on zod 4, then delete the comment. The differences are in docs/zod.md of the mcp-migrate package.';

const causeOf = ({ what }: Obstacle): string => `zod 4 may behave differently because of ${what}`;
/** A later run sees only zod 4, and could not find the place again. */
const markOf = (obstacle: Obstacle): string => `/* ${MARK}${causeOf(obstacle).replaceAll('*/', '* /')} */`;

/** The specifier to replace in the whole package, and its successor. */
function renamedSpecifier(subproject: Subproject): [string, string] | undefined {
  const { pinsImports, unpinsImports } = subproject.fact(zodPlan);
  return pinsImports ? ['zod', 'zod/v3'] : unpinsImports ? ['zod/v3', 'zod'] : undefined;
}

function affected(subproject: Subproject): Source[] {
  const { audit } = subproject.fact(zodPlan);
  const importers = renamedSpecifier(subproject)
    ? subproject.documents
        .filter(({ text }) => /['"]zod(\/v3)?['"]/.test(text))
        .flatMap(({ path }) => subproject.project.source(path) ?? [])
    : [];
  const nodes = [...(audit?.rewrites ?? []), ...(audit?.obstacles ?? [])].flatMap(({ node }) => node ?? []);
  return [...importers, ...nodes.map(sourceOf)];
}

/** The places that an earlier `--zod upgrade` has left. */
function* marksIn({ paths, documents, project }: Subproject): Iterable<PackageReport> {
  const components = paths
    .filter((path) => COMPONENT_FILE.test(path))
    .flatMap((it) => project.workspace.read(it) ?? []);
  for (const { path, text } of [...documents, ...components].filter((it) => it.text.includes(MARK))) {
    for (const { index: start, 0: mark, 1: message = '' } of text.matchAll(MARKED))
      yield { path, at: { start, end: start + mark.length }, message, advice: ADVICE, blocks: false };
  }
}

/** An obstacle that is a whole file or a dependency. */
function* reportsOn({ project }: Subproject, obstacle: Obstacle): Iterable<PackageReport> {
  const { path } = obstacle;
  const text = project.workspace.read(path)?.text ?? '';
  const isManifest = path.endsWith('package.json');
  const found = (isManifest ? /(?="zod")/ : /(?<=\b(from|require\()\s*['"][^'"]+['"])/).exec(text);
  const at = { start: found?.index ?? 0, end: found?.index ?? 0 };
  const message = causeOf(obstacle);
  const isMarked = found && !isManifest && project.workspace.isTarget(path);
  if (isMarked) yield { path, at, message, fix: [insert(at.start, ` ${markOf(obstacle)}`)] };
  yield { path, at, message, advice: isMarked ? ADVICE : 'Check it against zod 4.', blocks: false };
}

export const zodVersion: Rule = {
  id: 'zod-version',
  summary: 'Move to zod 4 where that changes nothing',
  details: `A package moves only if each of its schemas is in the grammar of those that mean the same on zod 4, or do after an exact rewrite.
Otherwise zod 3 stays, and its schemas reach the SDK through a small generated adapter. \`--zod keep\` and \`--zod upgrade\` overrule this.`,
  alsoVisits: affected,
  *check({ source, subproject, layout }): Iterable<Report> {
    const { audit, pinsImports } = subproject.fact(zodPlan);
    const [from, to] = renamedSpecifier(subproject) ?? [];
    const isDeleted = !pinsImports && subproject.fact(adaptersOf).includes(source.path);
    for (const at of from && !isDeleted ? loadsOf(source, [from]) : []) {
      const message = `The package moves to zod 4, and this code ${pinsImports ? 'stays on zod 3' : 'moves with it'}`;
      yield { at, message, fix: [replace(at, layout.string(to as string))] };
    }
    for (const { node, edits } of audit?.rewrites ?? [])
      if (sourceOf(node) === source)
        yield { at: node, message: 'zod 4 needs this written another way to do the same', fix: edits };
    for (const obstacle of audit?.obstacles ?? []) {
      const { node, path } = obstacle;
      if (path !== source.path || !node) continue;
      const message = causeOf(obstacle);
      yield { at: node, message, fix: [{ ...wrap(callOf(node) ?? node, '', ` ${markOf(obstacle)}`), layer: 3 }] };
      yield { at: node, message, advice: ADVICE, blocks: false };
    }
  },
  *checkProject(migrated): Iterable<PackageReport> {
    for (const subproject of migrated.subprojects) {
      const { audit, major } = subproject.fact(zodPlan);
      yield* marksIn(subproject);
      const isUpgraded = !audit && major === 4 && !subproject.sharedFact(usesV1);
      const left = audit?.obstacles ?? (isUpgraded ? dependenciesOnZod3(subproject, true) : []);
      for (const obstacle of left.filter(({ node }) => !node)) yield* reportsOn(subproject, obstacle);
      if (!audit || audit.differences.length === 0) continue;
      const path = subproject.pkg.exists ? subproject.pkg.manifestPath : (subproject.sources[0] as Source).path;
      const start = Math.max(0, subproject.project.workspace.read(path)?.text.indexOf('"zod"') ?? 0);
      yield {
        path,
        at: { start, end: start },
        message: `On zod 4, ${audit.differences.join('; ')}`,
        advice: subproject.options.zod ? undefined : 'To keep these as they are, run with --zod keep.',
        notice: true,
      };
    }
  },
};
