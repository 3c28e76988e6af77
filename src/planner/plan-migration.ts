import { rules } from '../../transforms/index.js';
import { zodPlan } from '../../transforms/zod/decision.js';
import type { FileChange, PackageOutcome, Plan, PlanOptions } from '../plan/plan.js';
import { UsageError } from '../plan/usage-error.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Checked, checkAndRepair } from './checked-plan.js';
import { convert, convertible } from './conversion-pass.js';
import { inDenoTerms } from './deno/restore.js';
import { type DenoView, denoViewOf, importMapsAt } from './deno/view.js';
import { withFormatting } from './format-pass.js';
import { Holds } from './holds.js';
import { PlanCheck } from './plan-check.js';
import { changesOf, findingsOf } from './plan-data.js';
import { withProjectChanges } from './project-pass.js';
import { blockersIn, changedPaths, type Revisions, revised } from './revisions.js';
import { inRunningOrder } from './rule-order.js';
import { checkSources } from './source-pass.js';
import { type Survey, survey } from './survey.js';
import { type Visits, visitsOf } from './visits.js';

const RULES = inRunningOrder(rules);
const CONVERTING = RULES.filter((rule) => rule.convert);

/** Takes the passes in turn. Whenever one finds code that cannot move, it starts again with that code held on v1. */
class Planner {
  readonly holds: Holds;
  private readonly visits: Visits;
  private readonly check?: PlanCheck;

  constructor(
    readonly original: Survey,
    private readonly options: PlanOptions,
  ) {
    this.holds = new Holds(this.original, options);
    this.check = options.typecheck === false ? undefined : new PlanCheck(this.original);
    this.visits = visitsOf(this.original, RULES);
  }

  run(): Checked {
    try {
      for (;;) {
        const result = this.attempt();
        if (result && !this.givesUpZod4(result) && !this.holdsMore(result.revisions)) return result;
      }
    } finally {
      this.check?.close();
    }
  }

  /** An adapter for zod 3 is better than code that stays on v1. */
  private givesUpZod4({ left }: Checked): boolean {
    const failing = left.flatMap(({ path }) => {
      const subproject = this.original.subprojectAt(path);
      const isOurChoice = !this.options.zod && subproject.fact(zodPlan).decision?.action === 'upgrade';
      if (!isOurChoice || subproject.failsOnZod4) return [];
      subproject.failsOnZod4 = path;
      return subproject;
    });
    for (const subproject of failing.length > 0 ? this.original.subprojects : []) subproject.reset();
    return failing.length > 0;
  }

  private holdsMore(revisions: Revisions): boolean {
    return this.holds.add(blockersIn(revisions));
  }

  private attempt(): Checked | undefined {
    const migrated = checkSources(this.original, this.visits, RULES, this.holds, this.options);
    if (this.holdsMore(migrated)) return undefined;
    const first = this.finish(migrated, new Map());
    if (!first || first.left.length === 0 || first.converted.length === 0) return first;
    // Errors that go with the last conversion cost no more than that conversion.
    const { graph } = this.original.project;
    const usersOf = (path: string): string[] =>
      [...first.revisions.values()].filter(({ needs }) => needs.includes(path)).map((it) => it.path);
    const near = first.left.flatMap(({ path, message }) =>
      (first.converted.includes(path) ? [path, ...usersOf(path)] : graph.importsOf(path)).map(
        (it) => [it, message] as const,
      ),
    );
    const second = this.finish(migrated, new Map(near));
    return !second || second.left.length < first.left.length ? second : first;
  }

  private finish(migrated: Revisions, rejected: Map<string, string>): (Checked & { converted: string[] }) | undefined {
    const { original, holds, options, check } = this;
    let [sources, converted] = [migrated, [] as string[]];
    for (const rule of CONVERTING) {
      const isLast = rule === CONVERTING.at(-1);
      const conversion = convert(rule, original, sources, holds, isLast ? rejected : new Map(), options);
      [sources, converted] = [revised(sources, conversion), changedPaths(conversion)];
      if (this.holdsMore(sources)) return undefined;
    }
    const revisions = withProjectChanges(RULES, original, sources, holds, options);
    if (this.holdsMore(revisions)) return undefined;
    if (!check) return { revisions, converted, left: [], typecheck: { status: 'off', files: 0, repairs: 0 } };
    options.onProgress?.(0, changedPaths(sources).length, 'check');
    return { ...checkAndRepair(RULES, original, sources, revisions, holds, check, options), converted };
  }
}

function outcomesOf({ original, holds }: Planner, changes: FileChange[], deno?: DenoView): PackageOutcome[] {
  const changed = new Set(changes.map(({ path }) => path));
  return original.subprojects.flatMap((subproject) => {
    const heldBack = holds.reasonFor(subproject);
    if (!subproject.isInReach || !(heldBack || subproject.paths.some((path) => changed.has(path)))) return [];
    const { folder, manifest, manifestPath } = subproject.pkg;
    const zod = heldBack ? undefined : subproject.fact(zodPlan).decision;
    return {
      folder,
      ...(manifest.name && { name: manifest.name }),
      needsInstall: [manifestPath, ...importMapsAt(deno, folder)].some((path) => changed.has(path)),
      ...(heldBack && { heldBack }),
      ...(zod && { zod }),
    };
  });
}

/** Works out everything that a run would do. It reads files, and neither writes nor runs any. */
export function planMigration(workspace: Workspace, options: PlanOptions = {}): Plan {
  const unknown = [...(options.only ?? []), ...(options.skip ?? [])].find(
    (id) => !rules.some((rule) => rule.id === id),
  );
  if (unknown !== undefined) throw new UsageError(`There is no rule "${unknown}". \`mcp-migrate rules\` lists them.`);
  const surveyed = survey(workspace, options);
  const deno = denoViewOf(surveyed.project);
  const planner = new Planner(deno ? survey(deno.workspace, options) : surveyed, options);
  const { revisions: planned, typecheck } = planner.run();
  const checked = deno ? inDenoTerms(deno, planned) : planned;
  const { revisions, unformatted } =
    options.formatting === false
      ? { revisions: checked, unformatted: [] }
      : withFormatting(workspace, checked, options.typecheck === false ? undefined : planner.original);
  const { original, holds } = planner;
  const changes = changesOf(revisions);
  const held = holds.files.filter(({ path }) => workspace.isTarget(path));
  const matters = (path: string): boolean =>
    original.subprojectAt(path).isInReach || held.some(({ because }) => because === path);
  return {
    root: workspace.root,
    changes,
    findings: findingsOf(revisions).filter(
      ({ path, status }) => status === 'fixed' || !workspace.script(path) || matters(path),
    ),
    packages: outcomesOf(planner, changes, deno),
    held,
    typecheck,
    ...(unformatted.length > 0 && { unformatted }),
    statelessApplies: CONVERTING.some(
      (rule) => rule.id === 'stateless' && convertible(rule, original, holds, { stateless: true }).length > 0,
    ),
  };
}
