import type { PackageReport, Rule } from '../../src/rule/rule.js';

const MARKER =
  /^[ \t]*\/\* @mcp-codemod-error [\s\S]*?\*\/[ \t]*\r?\n|\/\* @mcp-codemod-error [\s\S]*?\*\/ ?|^[ \t]*\/\/ @mcp-codemod-error .*\r?\n/gm;

export const codemodMarkers: Rule = {
  id: 'codemod-markers',
  summary: "Remove the official codemod's markers",
  details: 'They go from each file in which nothing is left to do.',
  *checkProject(migrated): Iterable<PackageReport> {
    for (const { path, text } of migrated.subprojects.flatMap((subproject) =>
      subproject.documents.filter(
        (it) => it.text.includes('@mcp-codemod-error') && subproject.project.workspace.isTarget(it.path),
      ),
    )) {
      if (migrated.isSettled(path)) continue;
      for (const match of text.matchAll(MARKER)) {
        const at = { start: match.index, end: match.index + match[0].length };
        yield { path, at, message: 'This marker no longer applies', fix: [{ ...at, parts: [], layer: 0 }] };
      }
    }
  },
};
