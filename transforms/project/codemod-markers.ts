import type { PackageReport, Rule } from '../../src/core/rule.js';

const MARKER =
  /^[ \t]*\/\* @mcp-codemod-error [\s\S]*?\*\/[ \t]*\r?\n|\/\* @mcp-codemod-error [\s\S]*?\*\/ ?|^[ \t]*\/\/ @mcp-codemod-error .*\r?\n/gm;

export const codemodMarkers: Rule = {
  id: 'codemod-markers',
  summary: "Remove the official codemod's markers",
  details: 'They go from each file in which nothing is left to do.',
  *checkProject(outcome): Iterable<PackageReport> {
    for (const { path, text } of outcome.units.flatMap((unit) =>
      unit.documents.filter((it) => it.text.includes('@mcp-codemod-error') && unit.project.workspace.isTarget(it.path)),
    )) {
      if (outcome.isSettled(path)) continue;
      for (const match of text.matchAll(MARKER)) {
        const at = { start: match.index, end: match.index + match[0].length };
        yield { path, at, message: 'This marker no longer applies', fix: [{ ...at, parts: [], layer: 0 }] };
      }
    }
  },
};
