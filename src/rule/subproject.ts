import lt from 'semver/functions/lt.js';
import type { PlanOptions } from '../plan/plan.js';
import { SCOPE, V1, V2_RANGES } from '../sdk/packages.js';
import type { Document, Source } from '../syntax/source.js';
import type { Tracer } from '../trace/index.js';
import { specifiersOf } from '../workspace/import-graph.js';
import type { Package } from '../workspace/package.js';
import type { Project } from '../workspace/project.js';
import { versionOf } from '../workspace/versions.js';

/** The code that gets its SDK from one manifest. Decisions such as that on zod are made once for each. */
export class Subproject {
  /** All its files, of any kind. */
  readonly paths: string[] = [];
  readonly documents: Document[] = [];
  /** The files that the rules look at. */
  readonly sources: Source[] = [];
  /** All subprojects of the project, this one included. */
  siblings: Subproject[] = [];
  /** Whether some of its files stay on v1. */
  isPartlyHeld = false;
  /** A file that did not compile when an earlier try moved the subproject to zod 4. */
  failsOnZod4?: string;
  private readonly facts = new Map<unknown, unknown>();

  constructor(
    readonly pkg: Package,
    readonly trace: Tracer,
    readonly options: PlanOptions,
  ) {}

  get project(): Project {
    return this.trace.project;
  }

  /** Whether the user pointed us at some of it. */
  get isInReach(): boolean {
    return this.fact(hasTarget);
  }

  /** Works out something about the whole subproject, once. */
  fact<T>(compute: (subproject: Subproject) => T): T {
    if (!this.facts.has(compute)) this.facts.set(compute, compute(this));
    return this.facts.get(compute) as T;
  }

  /** Works out something about the whole project, once. */
  sharedFact<T>(compute: (subproject: Subproject) => T): T {
    return (this.siblings[0] ?? this).fact(compute);
  }

  /** Forgets what was decided, for when the ground for it has changed. */
  reset(): void {
    this.facts.clear();
  }

  /** Whether the project is written against a v1 release before `version`. */
  isV1Before(version: string): boolean {
    const own = this.fact(v1Version);
    return own !== undefined && lt(own, version);
  }
}

function hasTarget({ paths, project }: Subproject): boolean {
  return paths.some(project.workspace.isTarget);
}

function v1Version({ pkg, project }: Subproject): string | undefined {
  return pkg.declarer(V1) || !Object.keys(V2_RANGES).some((name) => pkg.declarer(name))
    ? versionOf(project.workspace, pkg, V1)
    : undefined;
}

/** The nearest package that declares some SDK or its own zod, or else the nearest that is more than a `{ "type": … }` marker. */
export function ownerOf(pkg: Package): Package {
  const chain: Package[] = [];
  for (let next: Package | undefined = pkg; next; next = next.parent) chain.push(next);
  const declaresSdk = (it: Package): boolean =>
    it.dependencyNames().some((name) => name === V1 || name === 'zod' || name in V2_RANGES);
  return (
    chain.find(declaresSdk) ??
    chain.find((it) => it.manifest.name !== undefined || it.dependencyNames().length > 0) ??
    pkg
  );
}

/** The specifiers of the SDK that the subproject imports. */
export function sdkSpecifiers({ documents }: Subproject): string[] {
  const named = documents.filter(({ text }) => text.includes(SCOPE)).flatMap(specifiersOf);
  return [...new Set(named.filter((specifier) => specifier.startsWith(SCOPE)))];
}
