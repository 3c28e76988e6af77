import type { PackageReport, Rule } from '../../src/rule/rule.js';
import { closure } from '../../src/workspace/import-graph.js';
import { COMPONENT_FILE } from '../../src/workspace/v1-specifiers.js';

/** What some rule would have to look at, if the file were a script. */
const V1_SHAPED =
  /\.(tool|resource)\(|\.register(Tool|Prompt)\(|\.set(Request|Notification)Handler\(|\.callTool\((?:[^()]|\([^()]*\))*,\s*(undefined|\w+Schema)\b|\.finishAuth\(|\.(authInfo|requestInfo|sendNotification)\b|\bMCP error\b|\b(McpError|ErrorCode)\b/;

export const components: Rule = {
  id: 'components',
  summary: 'Keep on v1 what a `.vue`, `.svelte`, `.astro` or `.html` file uses as v1',
  details:
    'These files are not migrated. One that imports migrated code and has a call that v2 changed keeps that code on v1.',
  *checkProject(migrated): Iterable<PackageReport> {
    for (const { paths, project } of migrated.subprojects) {
      const { workspace, graph } = project;
      for (const path of paths.filter((it) => COMPONENT_FILE.test(it))) {
        const match = V1_SHAPED.exec(workspace.read(path)?.text ?? '');
        const isMigrated = (it: string): boolean => migrated.textOf(it) !== workspace.read(it)?.text;
        if (!match || migrated.isSettled(path) || ![...closure([path], (it) => graph.importsOf(it))].some(isMigrated))
          continue;
        yield {
          path,
          at: { start: match.index, end: match.index + match[0].length },
          message: 'This file may use v1, and mcp-migrate does not change files of this kind',
          advice: 'Move this code into a .ts or .js file, and run again.',
        };
      }
    }
  },
};
