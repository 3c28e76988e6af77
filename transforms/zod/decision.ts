// Decides, for one package, what becomes of zod.
import lt from 'semver/functions/lt.js';
import type { ZodDecision } from '../../src/plan/plan.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { ZOD_3_RANGE, ZOD_4_RANGE } from '../../src/sdk/packages.js';
import { sourceOf } from '../../src/syntax/source.js';
import { kindsOf } from '../../src/trace/index.js';
import { floorOf, neededBy, rangeOf, versionOf } from '../../src/workspace/versions.js';
import { openRegistrations } from '../bridges/open-registrations.js';
import { adaptersOf } from './adapter.js';
import { adapterUsesOf } from './adapter-uses.js';
import { type Audit, auditZod, type Obstacle } from './audit.js';
import { type SchemaPlace, schemaPlacesOf, validatesWithZod, zodModulesOf } from './schema-places.js';
import { componentsWithZod, dependenciesOnZod3, isZodSpecifier, zodSpecifiers } from './surroundings.js';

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
  pinsImports?: boolean;
  /** Whether imports of `zod/v3` become `zod`. */
  unpinsImports?: boolean;
  /** Whether the adapter of an earlier run goes. */
  dropsAdapter?: boolean;
  /** Set for a move from zod 3 to zod 4. */
  audit?: Audit;
}

const UNTRACED = 'a schema that cannot be traced';

const adapt = (reason: string): ZodDecision => ({
  action: 'adapt',
  reason: `stays on zod 3, with a generated adapter for the SDK, ${reason}`,
});

/** What rules out a move without a look at the schemas. */
function obstaclesAround(subproject: Subproject, places: SchemaPlace[]): Obstacle[] {
  const { pkg, trace, failsOnZod4, options } = subproject;
  const untraced = places.filter(({ values }) => kindsOf(trace, values).has('unknown'));
  const open = [...subproject.fact(openRegistrations).keys()];
  const isPeer = !options.zod && pkg.sectionsWith('zod').includes('peerDependencies');
  return [
    ...(failsOnZod4 ? [{ path: failsOnZod4, what: 'code that would not compile on zod 4' }] : []),
    ...dependenciesOnZod3(subproject, false),
    ...(isPeer ? [{ path: pkg.manifestPath, what: 'zod 3 as a peer dependency' }] : []),
    ...(subproject.isPartlyHeld ? [{ path: pkg.manifestPath, what: 'code that stays on v1' }] : []),
    ...componentsWithZod(subproject),
    ...untraced.map(({ node }) => ({ path: sourceOf(node).path, node, what: UNTRACED })),
    ...open.map(({ path }) => ({ path, what: UNTRACED })),
  ];
}

class Decider {
  private readonly declaredFloor?: string;
  private readonly version: string;
  private readonly major: number;
  private readonly imported: string[];

  constructor(private readonly subproject: Subproject) {
    const { pkg, project } = subproject;
    this.declaredFloor = floorOf(rangeOf(project.workspace, pkg, 'zod'));
    // v1 brought zod 3 up to 1.22, and since then npm picks zod 4 for it.
    const brought = !pkg.declarer('zod') && subproject.isV1Before('1.23.0') ? '3.25.76' : '4.2.0';
    this.version = versionOf(project.workspace, pkg, 'zod') ?? brought;
    this.major = Number.parseInt(this.version, 10) >= 4 ? 4 : 3;
    this.imported = [...subproject.fact(zodSpecifiers)].filter(isZodSpecifier);
  }

  decide(): ZodPlan {
    const { subproject, major, imported } = this;
    const { zod: forced } = subproject.options;
    const places = subproject.fact(schemaPlacesOf);
    const [adapter] = subproject.fact(adaptersOf);
    const reaching = places.flatMap(({ values }) => zodModulesOf(subproject, values));
    const isOnZod4 = major === 4 || imported.length === 0 || reaching.some((it) => it.startsWith('zod/v4'));
    const hasZod3 = imported.includes('zod/v3') || (major === 3 && imported.includes('zod'));
    const reachesSdk = places.length > 0 || (imported.length > 0 && subproject.fact(openRegistrations).size > 0);
    if (forced === 'upgrade' && (adapter || (hasZod3 && reachesSdk))) return this.forcedUpgrade(places);
    if (adapter && (places.length === 0 || !isOnZod4)) return this.stayBehind(adapter);
    if (!reachesSdk) return this.leaveOrRaise();
    if (isOnZod4) return this.stayOnZod4(places, reaching);
    if (forced) return this.plan(ZOD_3_RANGE, adapt('as --zod keep asks'));
    if (reaching.includes('zod/v3')) return this.plan(ZOD_3_RANGE, adapt('because the code asks for zod/v3'));
    const [known] = obstaclesAround(subproject, places);
    const audit = known ? undefined : auditZod(subproject, ['zod'], places, true);
    const first = known ?? audit?.obstacles[0];
    if (first) return this.plan(ZOD_3_RANGE, adapt(`because of ${first.what} in ${first.path}`));
    const reason = 'moves to zod 4, since every schema is known to mean the same there';
    return { ...this.plan(ZOD_4_RANGE, { action: 'upgrade', reason }), audit };
  }

  private plan(range: string, decision?: ZodDecision): ZodPlan {
    const { declaredFloor, major } = this;
    const mustChange = declaredFloor !== undefined && lt(declaredFloor, floorOf(range) as string);
    return { decision, range, mustChange, major };
  }

  private stayBehind(adapter: string): ZodPlan {
    const reason = `stays on zod 3, with the adapter in ${adapter}`;
    return this.plan(this.major === 4 ? ZOD_4_RANGE : ZOD_3_RANGE, { action: 'adapt', reason });
  }

  private forcedUpgrade(own: SchemaPlace[]): ZodPlan {
    const { subproject, imported } = this;
    const [adapter] = subproject.fact(adaptersOf);
    const { wrapped, others } = subproject.fact(adapterUsesOf);
    const unpinsImports = imported.includes('zod/v3');
    const isForeign = ({ values }: SchemaPlace): boolean => zodModulesOf(subproject, values).includes('zod/v3');
    if (adapter && others.length > 0) return this.stayBehind(adapter);
    if (adapter && !unpinsImports && wrapped.some(isForeign))
      return {
        ...this.stayBehind(adapter),
        decision: adapt('because another package of the workspace makes its schemas with zod 3'),
      };
    const places = [...own, ...wrapped];
    const audit = auditZod(subproject, this.major === 3 ? ['zod', 'zod/v3'] : ['zod/v3'], places, false);
    audit.obstacles.push(
      ...obstaclesAround(subproject, places).filter(
        ({ node }) => !node || !audit.obstacles.some((it) => it.node === node),
      ),
    );
    const decision: ZodDecision = { action: 'upgrade', reason: 'moves to zod 4, as --zod upgrade asks' };
    return { ...this.plan(ZOD_4_RANGE, decision), audit, unpinsImports, dropsAdapter: adapter !== undefined };
  }

  /** A range that no longer takes the locked release brings the newest one, and 4.3 and 4.4 changed what schemas take. */
  private raise(places: SchemaPlace[], purpose: string): ZodPlan {
    const { subproject, version, major, imported } = this;
    const isLocked = neededBy(subproject.project.workspace, subproject.pkg, 'zod', 'zod') !== undefined;
    const findDoubt = (): string | undefined => {
      if (major === 3 || imported.some((it) => it.startsWith('zod/') && it !== 'zod/v3')) return 'its schemas';
      const [component] = componentsWithZod(subproject);
      const { obstacles, rewrites } = auditZod(subproject, ['zod'], places, true);
      const node = obstacles[0]?.node ?? rewrites[0]?.node;
      const path = component?.path ?? (node && sourceOf(node).path) ?? obstacles[0]?.path;
      return path && `the schemas in ${path}`;
    };
    const doubt = isLocked && lt(version, '4.2.0') ? findDoubt() : undefined;
    const range = doubt ? ZOD_4_RANGE.replace('^', '~') : ZOD_4_RANGE;
    const reason = `raised to ${range}, ${purpose}${doubt ? `, and no further, since later releases may read ${doubt} differently` : ''}`;
    const plan = this.plan(range);
    return plan.mustChange ? { ...plan, decision: { action: 'raise', reason } } : plan;
  }

  private leaveOrRaise(): ZodPlan {
    const { subproject, major } = this;
    const purpose = 'so that v2 can validate with its schemas';
    const validates = subproject.sources.some((source) => validatesWithZod(subproject.trace, source));
    const isTooOld = validates && (major === 4 || lt(this.declaredFloor ?? this.version, '3.24.0'));
    const plan =
      isTooOld && major === 4
        ? this.raise([], purpose)
        : this.plan(major === 4 ? ZOD_4_RANGE : ZOD_3_RANGE, {
            action: 'raise',
            reason: `raised to ${ZOD_3_RANGE}, ${purpose}`,
          });
    if (isTooOld && plan.mustChange) return plan;
    const decision: ZodDecision = {
      action: 'leave',
      reason: 'left alone, since this run gives the SDK no new zod schema for a tool or prompt',
    };
    return { ...plan, mustChange: false, decision: this.imported.length > 0 ? decision : undefined };
  }

  private stayOnZod4(places: SchemaPlace[], reaching: string[]): ZodPlan {
    const { major, imported } = this;
    const pinsImports = major === 3 && imported.includes('zod');
    const plan = {
      ...this.raise(places, 'the oldest release whose schemas v2 describes correctly to clients'),
      pinsImports,
      major: imported.length === 0 ? 4 : major,
    };
    if (!pinsImports && !reaching.includes('zod/v3')) return plan;
    const reason = `the package is ${plan.range}, and its zod 3 schemas stay on zod/v3`;
    return { ...plan, decision: { action: 'adapt', reason } };
  }
}

export function zodPlan(subproject: Subproject): ZodPlan {
  return new Decider(subproject).decide();
}
