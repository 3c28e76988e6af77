// Decides, for one package, whether a dependency that is built on v1 moves to its release for v2.
import type { MigratedProject, Report } from '../../../src/rule/rule.js';
import type { Subproject } from '../../../src/rule/subproject.js';
import { EXT_APPS, MCP_HANDLER, UPGRADES, type Upgrade } from '../../../src/sdk/dependents.js';
import { packageNameOf, SCOPE } from '../../../src/sdk/packages.js';
import type { Document } from '../../../src/syntax/source.js';
import { isWrittenForV1 } from '../../../src/workspace/dependents.js';
import { specifiersOf } from '../../../src/workspace/import-graph.js';
import type { Package } from '../../../src/workspace/package.js';
import { COMPONENT_FILE } from '../../../src/workspace/v1-specifiers.js';
import { floorOf, specifierOf, versionOf } from '../../../src/workspace/versions.js';
import { zodPlan } from '../../zod/decision.js';
import { obstacleToRouteHandlers } from './route-handlers.js';

export type Obstacle = Omit<Report, 'at'> & Partial<Pick<Report, 'at'>> & { path?: string };

export interface PlannedUpgrade extends Upgrade {
  name: string;
  declarer: Package;
  /** The files that import it. They move together with it, or not at all. */
  users: Document[];
  obstacle?: Obstacle;
}

const VIEW_ENTRY = new RegExp(`^${EXT_APPS}(?!/server)`);
const SETS_HANDLER = /\.on[a-z]+\s*=[^=]|\.set(Request|Notification)Handler\(/;
const MOVED_MEMBER = /\b(signal|requestId|sendNotification|sendRequest)\b/;

function obstacleInView(document: Document): Obstacle | undefined {
  const { path, text } = document;
  const isView = specifiersOf(document).some((it) => VIEW_ENTRY.test(it)) && SETS_HANDLER.test(text);
  const member = isView ? MOVED_MEMBER.exec(text)?.[0] : undefined;
  if (!member) return undefined;
  return {
    message: `${path} may read \`${member}\` of a handler's context, which is under \`mcpReq\` in ${EXT_APPS} 2`,
    advice: `Move that file to ${EXT_APPS} 2 by hand, raise the dependency, and run again.`,
  };
}

function obstacleInZod(subproject: Subproject, name: string): Obstacle | undefined {
  const { range, decision } = subproject.fact(zodPlan);
  if (floorOf(range)?.startsWith('4') || (!decision && !subproject.pkg.declarer('zod'))) return undefined;
  return {
    message: `${name} 1 is built on v1, and release 2 needs zod 4`,
    advice:
      'This package has to stay on zod 3 for now. Move it to zod 4, by hand or with --zod upgrade, and run again.',
  };
}

function obstacleTo(
  subproject: Subproject,
  { name, declarer, users, needsZod4 }: PlannedUpgrade,
): Obstacle | undefined {
  const { project, siblings } = subproject;
  const { workspace } = project;
  const isRaised = Number.parseInt(versionOf(workspace, declarer, name) ?? '', 10) >= 2;
  const outside = users.find(({ path }) => !workspace.isTarget(path));
  if (outside)
    return {
      message: `${name} has to move together with ${outside.path}, which is outside the paths to migrate`,
      advice: 'Run again with that file included.',
    };
  if (/[:/]/.test(specifierOf(workspace, name, declarer.range(name) ?? '')))
    return {
      message: `${name} is built on v1, and this copy of it does not come from the registry`,
      advice: `Move it to release 2 by hand, and run again.`,
    };
  const obstacles = [
    ...(needsZod4
      ? siblings.filter((it) => it.pkg.declarer(name) === declarer).map((it) => obstacleInZod(it, name))
      : []),
    ...users.map((user): Obstacle | undefined => {
      if (name !== MCP_HANDLER) return isRaised ? undefined : obstacleInView(user);
      const source = isRaised ? undefined : project.source(user.path);
      const report = source && obstacleToRouteHandlers(subproject, source);
      return report && { ...report, path: user.path };
    }),
  ];
  return obstacles.find(Boolean);
}

export function upgradesOf(subproject: Subproject): PlannedUpgrade[] {
  const { pkg, project, siblings } = subproject;
  return Object.entries(UPGRADES).flatMap(([name, upgrade]) => {
    const declarer = pkg.declarer(name);
    if (!declarer || !isWrittenForV1(project.workspace, pkg, name)) return [];
    const users = siblings
      .filter((it) => it.pkg.declarer(name) === declarer)
      .flatMap(({ documents, paths }) => [
        ...documents,
        ...paths.filter((it) => COMPONENT_FILE.test(it)).flatMap((it) => project.workspace.read(it) ?? []),
      ])
      .filter(
        (it) => it.text.includes(name) && specifiersOf(it).some((specifier) => packageNameOf(specifier) === name),
      );
    const serves = users.some(({ text }) => text.includes(`${EXT_APPS}/server`));
    const planned = {
      ...upgrade,
      peers: [...upgrade.peers, ...(serves ? [`${SCOPE}/server`] : [])],
      name,
      declarer,
      users,
    };
    return { ...planned, obstacle: obstacleTo(subproject, planned) };
  });
}

/** The upgrades that the run makes. */
export function upgradesMade(migrated: MigratedProject, subproject: Subproject): PlannedUpgrade[] {
  const isMade = ({ obstacle, users }: PlannedUpgrade): boolean =>
    !obstacle && !users.some(({ path }) => migrated.isHeld(path));
  return migrated.subprojects.includes(subproject) ? subproject.fact(upgradesOf).filter(isMade) : [];
}
