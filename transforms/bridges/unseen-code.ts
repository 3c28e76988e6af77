import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { adviceOn, UPGRADES } from '../../src/sdk/dependents.js';
import { packageNameOf, V1 } from '../../src/sdk/packages.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import { COMPUTED, type Escape, UNREADABLE, type Value } from '../../src/trace/index.js';
import { neededBy } from '../../src/workspace/versions.js';
import { bySource } from '../handlers/handlers.js';
import { knowsOnlyV1 } from './dependency-code.js';
import { openRegistrations } from './open-registrations.js';
import { serverEscapes } from './server-flows.js';

/** These keep, log or compare whatever they are given, and know nothing of MCP. */
const INDIFFERENT =
  /^(express|fastify|koa|hono|react|lodash(-es)?|pino|winston|debug|commander|yargs|inversify|tsyringe|awilix|lru-cache|vitest|@jest\/globals|sinon)$/;

function objectionTo(
  subproject: Subproject,
  { call, at, whole }: Escape,
  callee: Value,
): Omit<Report, 'at'> | undefined {
  const { project, siblings } = subproject;
  const hasOwnPlugins = (): boolean => siblings.some((it) => it.fact(openRegistrations).size > 0);
  if (callee === UNREADABLE || (callee === COMPUTED && !hasOwnPlugins()))
    return {
      message: 'The server goes to code that mcp-migrate cannot read, which may use anything of v1',
      advice:
        'That code is ignored by git, outside the project, not built yet or loaded by a computed name. Name its path too, or move it to v2 by hand and run again with --partial.',
    };
  if (callee.kind !== 'external' || callee.module === 'global' || isBuiltin(callee.module) || !call) return undefined;
  const [name, pkg] = [packageNameOf(callee.module), project.packageOf(sourceOf(call).path)];
  if (name in UPGRADES) return undefined;
  const advice = adviceOn(name);
  // A server that is handed over as it is has its own rule.
  if (neededBy(project.workspace, pkg, name, V1))
    return at === whole ? undefined : { message: `${name} is built on v1, and cannot take objects of v2`, advice };
  const verdict = INDIFFERENT.test(name) ? 'no' : knowsOnlyV1(posix.join(project.workspace.root, pkg.folder), name);
  if (verdict === 'yes') return { message: `The server goes to ${name}, which uses methods that only v1 has`, advice };
  if (verdict === 'no') return undefined;
  return {
    message: `The server goes to ${name}, which is not installed, so what it does with it cannot be read`,
    advice: 'Install the dependencies, and run again.',
  };
}

function objections(subproject: Subproject): Map<Source, (Report & Pick<Escape, 'at'>)[]> {
  const reports = subproject.sharedFact(serverEscapes).flatMap((place) => {
    const { call } = place;
    if (!call || isTestPath(sourceOf(call).path)) return [];
    const found = subproject.trace
      .values(call.expression)
      .map((callee) => objectionTo(subproject, place, callee))
      .find(Boolean);
    return found ? { ...found, at: call.expression } : [];
  });
  return bySource(reports, ({ at }) => at);
}

export const unseenCode: Rule = {
  id: 'unseen-code',
  summary: 'Keep on v1 a server that goes to code which cannot be migrated',
  details: `That is a file which the run cannot read, a dependency whose installed code uses methods that only v1 has, and a dependency that is
    not installed. No bridge is sound there, since such code may use anything of v1.`,
  alsoVisits: (subproject) => subproject.sharedFact(objections).keys(),
  check: ({ source, subproject }): Iterable<Report> => subproject.sharedFact(objections).get(source) ?? [],
};
