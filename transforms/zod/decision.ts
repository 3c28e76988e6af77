// Decides, for one package, what becomes of zod.
import lt from 'semver/functions/lt.js';
import satisfies from 'semver/functions/satisfies.js';
import type { ZodDecision } from '../../src/plan/plan.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { MAY_NEED_ZOD_3, SCOPE, ZOD_3_RANGE, ZOD_4_RANGE } from '../../src/sdk/packages.js';
import { sourceOf } from '../../src/syntax/source.js';
import { kindsOf } from '../../src/trace/index.js';
import { specifiersOf } from '../../src/workspace/import-graph.js';
import { floorOf, neededBy, rangeOf, versionOf } from '../../src/workspace/versions.js';
import { type Audit, auditZod, type Obstacle } from './audit.js';
import { argumentSlots, configSlots, holdsZod, type Slot, validatesWithZod, zodModulesOf } from './slots.js';

export interface ZodPlan {
  /** Absent where the package has nothing to do with zod. */
  decision?: ZodDecision;
  /** The range to declare, if zod is imported and the declared one will not do. */
  range: string;
  /** Whether the declared range has to change. */
  mustChange: boolean;
  /** The major behind the specifier `zod`, before the run. */
  major: number;
  /** Whether imports of `zod` become `zod/v3`, because the package moves to zod 4 and they must not. */
  pinsImports: boolean;
  audit?: Audit;
}

export function slotsOf(subproject: Subproject): Slot[] {
  const { trace } = subproject;
  const all = subproject.siblings.flatMap((it) => it.fact(slotsCalledIn));
  const own = new Set(subproject.sources);
  return all
    .filter((slot) => own.has(sourceOf(slot.call)) || own.has(sourceOf(slot.node)))
    .filter((slot) => holdsZod(trace, slot));
}

function slotsCalledIn({ sources, trace }: Subproject): Slot[] {
  return sources.flatMap((source) => [...configSlots(trace, source), ...argumentSlots(trace, source)]);
}

function importedZod(subproject: Subproject): Set<string> {
  const specifiers = subproject.documents.filter(({ text }) => text.includes('zod')).flatMap(specifiersOf);
  return new Set(specifiers.filter((specifier) => /^zod($|\/)/.test(specifier)));
}

function dependencyObstacles(subproject: Subproject): Obstacle[] {
  const { pkg, project } = subproject;
  const needsZod3 = (name: string): boolean => {
    const member = project.packageNamed(name);
    if (member) return member.sectionsWith('zod').length > 0;
    if (name === 'zod-to-json-schema') return true;
    const range = neededBy(project.workspace, pkg, name, 'zod', true);
    return range === undefined ? MAY_NEED_ZOD_3.test(name) : range !== '' && !satisfies('4.999.0', range);
  };
  const names = pkg.dependencyNames().filter((name) => name !== 'zod' && !name.startsWith(`${SCOPE}/`));
  const obstacles = names.filter(needsZod3).map((name) => `the dependency ${name}`);
  if (pkg.sectionsWith('zod').includes('peerDependencies')) obstacles.push('zod 3 as a peer dependency');
  if (subproject.isPartlyHeld) obstacles.push('code that stays on v1');
  return obstacles.map((what) => ({ path: pkg.manifestPath, what }));
}

function decideOnZod3(subproject: Subproject, slots: Slot[]): { decision: ZodDecision; audit?: Audit } {
  const forced = subproject.options.zod;
  if (forced === 'keep')
    return { decision: { action: 'adapt', reason: 'zod 3 stays behind an adapter, as --zod keep asks' } };
  const { trace } = subproject;
  const untraced = slots.filter((slot) => kindsOf(trace, slot.values).has('unknown'));
  const known = [
    ...dependencyObstacles(subproject),
    ...untraced.map(({ node }) => ({ path: sourceOf(node).path, node, what: 'a schema that cannot be traced' })),
  ];
  const audit: Audit =
    known.length > 0 && !forced
      ? { obstacles: [], rewrites: [], differences: [] }
      : auditZod(subproject, slots, !forced);
  audit.obstacles.push(...known);
  const [first] = audit.obstacles;
  if (forced) return { decision: { action: 'upgrade', reason: 'moves to zod 4, as --zod upgrade asks' }, audit };
  if (!first)
    return {
      decision: {
        action: 'upgrade',
        reason: 'moves to zod 4, since only the SDK parses with the schemas and every use carries over',
      },
      audit,
    };
  return {
    decision: { action: 'adapt', reason: `zod 3 stays behind an adapter, because of ${first.what} in ${first.path}` },
  };
}

export function zodPlan(subproject: Subproject): ZodPlan {
  const { pkg, project, trace } = subproject;
  const declaredFloor = floorOf(rangeOf(project.workspace, pkg, 'zod'));
  const isDeclared = pkg.declarer('zod') !== undefined;
  // v1 brought zod 3 up to 1.22, and since then npm picks zod 4 for it.
  const version =
    versionOf(project.workspace, pkg, 'zod') ?? (!isDeclared && subproject.isV1Before('1.23.0') ? '3.25.76' : '4.2.0');
  const major = Number.parseInt(version, 10) >= 4 ? 4 : 3;
  const imported = importedZod(subproject);
  const on = (range: string, decision?: ZodDecision, isNeeded = true): ZodPlan => {
    const mustChange = isNeeded && declaredFloor !== undefined && lt(declaredFloor, floorOf(range) as string);
    return { decision, range, mustChange, major, pinsImports: false };
  };
  const current = major === 4 ? ZOD_4_RANGE : ZOD_3_RANGE;

  const slots = subproject.fact(slotsOf);
  if (slots.length === 0) {
    const validates = subproject.sources.some((source) => validatesWithZod(trace, source));
    const plan = on(current, undefined, validates && (major === 4 || lt(declaredFloor ?? version, '3.24.0')));
    if (plan.mustChange)
      return {
        ...plan,
        decision: { action: 'raise', reason: `raised to ${current}, so that v2 can validate with its schemas` },
      };
    return imported.size > 0
      ? {
          ...plan,
          decision: { action: 'leave', reason: 'left alone, since no tool or prompt schema of it reaches the SDK' },
        }
      : plan;
  }
  const reaching = new Set(slots.flatMap((slot) => zodModulesOf(subproject, slot.values)));
  if (major === 4 || imported.size === 0 || [...reaching].some((module) => module.startsWith('zod/v4'))) {
    const plan = {
      ...on(ZOD_4_RANGE),
      pinsImports: major === 3 && imported.has('zod'),
      major: imported.size === 0 ? 4 : major,
    };
    if (plan.pinsImports || reaching.has('zod/v3')) {
      return {
        ...plan,
        decision: { action: 'adapt', reason: `the package is ${ZOD_4_RANGE}, and its zod 3 schemas stay on zod/v3` },
      };
    }
    return {
      ...plan,
      decision: plan.mustChange
        ? { action: 'raise', reason: `raised to ${ZOD_4_RANGE}, the oldest that v2 lists correctly` }
        : undefined,
    };
  }
  const { decision, audit } =
    reaching.has('zod/v3') && !subproject.options.zod
      ? {
          decision: {
            action: 'adapt',
            reason: 'zod 3 stays behind an adapter, because the code asks for zod/v3',
          } as const,
          audit: undefined,
        }
      : decideOnZod3(subproject, slots);
  return { ...on(decision.action === 'upgrade' ? ZOD_4_RANGE : ZOD_3_RANGE, decision), audit };
}
