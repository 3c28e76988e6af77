import type { PackageReport, Report, Rule } from '../../src/rule/rule.js';
import { EXT_APPS, MCP_HANDLER } from '../../src/sdk/dependents.js';
import { isBuiltOnV1 } from '../../src/workspace/dependents.js';
import { upgradesOf } from './upgrades/decision.js';
import { upgradeRouteHandlers } from './upgrades/route-handlers.js';

/** The parts of these packages that take a server or a client of the SDK, or hand one out. */
const SHARES_OBJECTS: Record<string, RegExp> = {
  [MCP_HANDLER]: /\bcreateMcpHandler\b/,
  [EXT_APPS]: /\bregisterApp(Tool|Resource)\b|\bAppBridge\b/,
};

function placeIn(text: string, name: string): PackageReport['at'] | undefined {
  const match = SHARES_OBJECTS[name]?.exec(text);
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}

export const dependencyUpgrades: Rule = {
  id: 'dependency-upgrades',
  summary: 'Move `mcp-handler` and `@modelcontextprotocol/ext-apps` to their releases for v2',
  details: `The dependency and all files that use it move together. They stay on v1 where a route serves SSE through Redis, which
\`mcp-handler\` 2 has dropped, and where the package cannot leave zod 3, which ext-apps 2 does not take.`,
  *check(file): Iterable<Report> {
    const { source, subproject } = file;
    for (const { name, users, obstacle } of subproject.fact(upgradesOf)) {
      const at = users.some(({ path }) => path === source.path) ? placeIn(source.text, name) : undefined;
      if (obstacle?.path === source.path && obstacle.at) yield { ...obstacle, at: obstacle.at };
      else if (!at) continue;
      else if (obstacle?.path)
        yield { at, message: `${name} stays on v1 because of ${obstacle.path}`, advice: obstacle.advice };
      else if (obstacle) yield { ...obstacle, at };
      else if (!isBuiltOnV1(subproject.project.workspace, subproject.pkg, name)) continue;
      else if (name === MCP_HANDLER) yield* upgradeRouteHandlers(file);
      else yield { at, message: `${name} moves to its release for v2`, fix: [] };
    }
  },
  *checkProject(migrated): Iterable<PackageReport> {
    for (const { name, users } of migrated.subprojects.flatMap((it) => it.fact(upgradesOf))) {
      const held = users.find(({ path }) => migrated.isHeld(path));
      for (const { path, text } of held ? users : []) {
        const at = placeIn(text, name);
        if (at)
          yield {
            path,
            at,
            message: `${name} stays on v1 because of ${held?.path}`,
            advice: 'Move that file first, and run again.',
          };
      }
    }
  },
};
