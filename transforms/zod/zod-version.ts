import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { PackageReport, Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { loadedSpecifier } from '../../src/syntax/nodes.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import { zodPlan } from './decision.js';

function affected(subproject: Subproject): Source[] {
  const { audit, pinsImports } = subproject.fact(zodPlan);
  const importers = pinsImports
    ? subproject.documents
        .filter(({ text }) => /['"]zod['"]/.test(text))
        .flatMap(({ path }) => subproject.project.source(path) ?? [])
    : [];
  const nodes = [...(audit?.rewrites ?? []), ...(audit?.obstacles ?? [])].flatMap(({ node }) => node ?? []);
  return [...importers, ...nodes.map(sourceOf)];
}

export const zodVersion: Rule = {
  id: 'zod-version',
  summary: 'Move to zod 4 where that changes nothing',
  details: `A package moves only if nothing but the SDK parses with its schemas, and every use is the same on zod 4 or can be rewritten to be.
Otherwise zod 3 stays, and its schemas reach the SDK through a small generated adapter. \`--zod keep\` and \`--zod upgrade\` overrule this.`,
  alsoVisits: affected,
  *check({ source, subproject, layout }): Iterable<Report> {
    const { audit, pinsImports, decision } = subproject.fact(zodPlan);
    for (const { parent } of pinsImports ? source.named('zod') : []) {
      const specifier =
        ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent)
          ? parent.moduleSpecifier
          : loadedSpecifier(parent);
      if (specifier)
        yield {
          at: specifier,
          message: 'The package moves to zod 4, and this code stays on zod 3',
          fix: [replace(specifier, layout.string('zod/v3'))],
        };
    }
    if (!audit || decision?.action !== 'upgrade') return;
    for (const { node, edits } of audit.rewrites)
      if (sourceOf(node) === source)
        yield { at: node, message: 'zod 4 needs this written another way to do the same', fix: edits };
    for (const { node, what } of audit.obstacles) {
      if (node && sourceOf(node) === source)
        yield {
          at: node,
          message: `zod 4 may behave differently because of ${what}`,
          advice: 'Check it against zod 4, or run with --zod keep.',
          blocks: false,
        };
    }
  },
  *checkProject({ subprojects }): Iterable<PackageReport> {
    for (const subproject of subprojects) {
      const { audit, decision } = subproject.fact(zodPlan);
      if (!audit || decision?.action !== 'upgrade') continue;
      const path = subproject.pkg.exists ? subproject.pkg.manifestPath : (subproject.sources[0] as Source).path;
      const start = Math.max(0, subproject.project.workspace.read(path)?.text.indexOf('"zod"') ?? 0);
      const at = { start, end: start };
      for (const { what } of audit.obstacles.filter(({ node }) => !node))
        yield {
          path,
          at,
          message: `zod 4 may not work with ${what}`,
          advice: 'Check it against zod 4, or run with --zod keep.',
          blocks: false,
        };
      if (audit.differences.length > 0)
        yield {
          path,
          at,
          message: `On zod 4, ${audit.differences.join('; ')}`,
          advice: 'To keep these as they are, run with --zod keep.',
          notice: true,
        };
    }
  },
};
