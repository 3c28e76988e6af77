import { modify } from 'jsonc-parser';
import { replace } from '../../src/edit/edits.js';
import type { PackageReport, Rule } from '../../src/rule/rule.js';

export const libraryChecks: Rule = {
  id: 'library-checks',
  summary: "Set `skipLibCheck` where v2's own declarations do not compile",
  details: `They name Node's types and a recent \`lib\`, which a project for the browser may lack. The project's own code is checked as before.`,
  *checkProject({ declarationErrors, subprojects }): Iterable<PackageReport> {
    const workspace = subprojects[0]?.project.workspace;
    for (const [path, { lines }] of new Map(declarationErrors.map((error) => [error.path, error]))) {
      const text = workspace?.read(path)?.text.replace(/^\uFEFF/, ' ');
      if (text === undefined) continue;
      const indent = /\n([ \t]+)"/.exec(text)?.[1] ?? '  ';
      const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
      const edits = modify(text, ['compilerOptions', 'skipLibCheck'], true, {
        formattingOptions,
        getInsertionIndex: () => 0,
      });
      const fix = edits.map(({ offset, length, content }) => replace({ start: offset, end: offset + length }, content));
      const at = { start: fix[0]?.start ?? 0, end: fix[0]?.start ?? 0 };
      yield {
        path,
        at,
        message: "v2's declarations do not compile with these options, so skipLibCheck is set",
        advice: lines[0],
        notice: true,
        fix,
      };
    }
  },
};
