// Decides, for one package, what becomes of zod.
import lt from 'semver/functions/lt.js';
import satisfies from 'semver/functions/satisfies.js';
import type { ZodDecision } from '../core/plan.js';
import { sourceOf } from '../core/source.js';
import type { Unit } from '../core/unit.js';
import { kindsOf } from '../sdk/argument-kinds.js';
import { MAY_NEED_ZOD_3, SCOPE, ZOD_3_RANGE, ZOD_4_RANGE } from '../sdk/packages.js';
import { specifiersOf } from '../workspace/import-graph.js';
import { floorOf, neededBy, rangeOf, versionOf } from '../workspace/versions.js';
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

export function slotsOf(unit: Unit): Slot[] {
  const { trace } = unit;
  const all = unit.siblings.flatMap((it) => it.fact(slotsCalledIn));
  const own = new Set(unit.sources);
  return all
    .filter((slot) => own.has(sourceOf(slot.call)) || own.has(sourceOf(slot.node)))
    .filter((slot) => holdsZod(trace, slot));
}

function slotsCalledIn({ sources, trace }: Unit): Slot[] {
  return sources.flatMap((source) => [...configSlots(trace, source), ...argumentSlots(trace, source)]);
}

function importedZod(unit: Unit): Set<string> {
  const specifiers = unit.documents.filter(({ text }) => text.includes('zod')).flatMap(specifiersOf);
  return new Set(specifiers.filter((specifier) => /^zod($|\/)/.test(specifier)));
}

function dependencyObstacles(unit: Unit): Obstacle[] {
  const { pkg, project } = unit;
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
  if (unit.isPartlyHeld) obstacles.push('code that stays on v1');
  return obstacles.map((what) => ({ path: pkg.manifestPath, what }));
}

function decideOnZod3(unit: Unit, slots: Slot[]): { decision: ZodDecision; audit?: Audit } {
  const forced = unit.options.zod;
  if (forced === 'keep')
    return { decision: { action: 'adapt', reason: 'zod 3 stays behind an adapter, as --zod keep asks' } };
  const { trace } = unit;
  const untraced = slots.filter((slot) => kindsOf(trace, slot.values).has('unknown'));
  const known = [
    ...dependencyObstacles(unit),
    ...untraced.map(({ node }) => ({ path: sourceOf(node).path, node, what: 'a schema that cannot be traced' })),
  ];
  const audit: Audit =
    known.length > 0 && !forced ? { obstacles: [], rewrites: [], differences: [] } : auditZod(unit, slots, !forced);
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

export function zodPlan(unit: Unit): ZodPlan {
  const { pkg, project, trace } = unit;
  const declaredFloor = floorOf(rangeOf(project.workspace, pkg, 'zod'));
  const isDeclared = pkg.declarer('zod') !== undefined;
  // v1 brought zod 3 up to 1.22, and since then npm picks zod 4 for it.
  const version =
    versionOf(project.workspace, pkg, 'zod') ?? (!isDeclared && unit.isV1Before('1.23.0') ? '3.25.76' : '4.2.0');
  const major = Number.parseInt(version, 10) >= 4 ? 4 : 3;
  const imported = importedZod(unit);
  const on = (range: string, decision?: ZodDecision, isNeeded = true): ZodPlan => {
    const mustChange = isNeeded && declaredFloor !== undefined && lt(declaredFloor, floorOf(range) as string);
    return { decision, range, mustChange, major, pinsImports: false };
  };
  const current = major === 4 ? ZOD_4_RANGE : ZOD_3_RANGE;

  const slots = unit.fact(slotsOf);
  if (slots.length === 0) {
    const validates = unit.sources.some((source) => validatesWithZod(trace, source));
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
  const reaching = new Set(slots.flatMap((slot) => zodModulesOf(unit, slot.values)));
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
    reaching.has('zod/v3') && !unit.options.zod
      ? {
          decision: {
            action: 'adapt',
            reason: 'zod 3 stays behind an adapter, because the code asks for zod/v3',
          } as const,
          audit: undefined,
        }
      : decideOnZod3(unit, slots);
  return { ...on(decision.action === 'upgrade' ? ZOD_4_RANGE : ZOD_3_RANGE, decision), audit };
}
