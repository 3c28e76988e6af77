// What has to stay on v1 with code that cannot move.
import type { HeldFile, PlanOptions } from '../plan/plan.js';
import type { Subproject } from '../rule/subproject.js';
import { SCOPE } from '../sdk/packages.js';
import { closure } from '../workspace/import-graph.js';
import { foldersFrom } from '../workspace/package.js';
import { COMPONENT_FILE } from '../workspace/v1-specifiers.js';
import type { Blocker } from './notes.js';
import type { Survey } from './survey.js';

/** A mock or an augmentation of the SDK acts on files that it has no import to do with. */
const ACTS_ON_SDK = new RegExp(
  `(\\bdeclare module|\\.(mock|doMock|unstable_mockModule|module)\\()\\s*(import\\()?['"\`]${SCOPE}/`,
);

/** The files that stay on v1, and why. It only grows, so planning again and again comes to an end. */
export class Holds {
  readonly blockers: Blocker[] = [];
  /** For each file, the one whose blocker holds it. */
  private readonly causes = new Map<string, string>();
  /** The files that the rules would change, or have something against. */
  private readonly users = new Set<string>();

  constructor(
    private readonly survey: Survey,
    private readonly options: PlanOptions,
  ) {}

  has(path: string): boolean {
    return this.causes.has(path);
  }

  get files(): HeldFile[] {
    const held = [...this.causes].filter(([path]) => this.users.has(path));
    return held.map(([path, because]) => ({ path, because })).sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** Why the whole subproject stays on v1, if it does. */
  reasonFor(subproject: Subproject): string | undefined {
    const own = this.usersIn(subproject);
    if (own.length === 0 || !own.every((path) => this.has(path))) return undefined;
    const blocker = this.blockers.find(({ path }) => this.survey.subprojectAt(path) === subproject);
    return blocker?.message ?? 'It shares SDK objects with a package that has to stay on v1';
  }

  addUsers(paths: string[]): void {
    for (const path of paths) this.users.add(path);
  }

  /** Returns whether more is held now. */
  add(found: Blocker[]): boolean {
    const blocked = new Set(found.map(({ path }) => path).filter((path) => !this.has(path)));
    // `--partial` spares the blocked files, unless they are all that there is.
    const isAll = this.options.partial && [...this.users].every((path) => blocked.has(path));
    const fresh = found.filter(({ path, isFault }) => blocked.has(path) && (isFault || !isAll));
    if (fresh.length === 0) return false;
    this.blockers.push(...fresh);
    for (const { path } of fresh) this.causes.set(path, path);
    this.addUsers(fresh.map(({ path }) => path).filter((path) => this.isCode(path)));
    if (!this.options.partial) for (const path of new Set(fresh.map((it) => it.path))) this.spread(path);
    for (const subproject of this.survey.subprojects) {
      subproject.isPartlyHeld = this.usersIn(subproject).some((path) => this.has(path));
      subproject.reset();
    }
    return true;
  }

  private isCode(path: string): boolean {
    return COMPONENT_FILE.test(path) || this.survey.project.workspace.script(path) !== undefined;
  }

  private usersIn(subproject: Subproject): string[] {
    return [...this.users].filter((path) => this.survey.subprojectAt(path) === subproject);
  }

  /**
   * v1 and v2 objects do not mix, and an import can carry them either way. So a held file holds the files that import it,
   * and those hold every user of the SDK that they import. A manifest or a config holds all below it.
   */
  private spread(cause: string): void {
    const { project, subprojects, subprojectAt } = this.survey;
    const { graph, workspace } = project;
    const users = [...this.users];
    const { folder } = project.packageOf(cause);
    const below = (): string[] =>
      subprojects.filter(({ pkg }) => foldersFrom(pkg.folder).includes(folder)).flatMap((it) => this.usersIn(it));
    const actors = new Set(
      users.filter((path) => ACTS_ON_SDK.test(workspace.read(path)?.text ?? '')).map(subprojectAt),
    );
    const loaders = new Map(users.map((path) => [path, graph.computedLoadersOf(path)]));
    let added = this.isCode(cause) ? [cause] : below();
    while (added.length > 0) {
      for (const path of added) if (!this.has(path)) this.causes.set(path, cause);
      const above = closure(added, (path) => [...graph.importersOf(path), ...(loaders.get(path) ?? [])]);
      const reached = closure(above, (path) => graph.importsOf(path));
      const touched = new Set(added.map(subprojectAt).filter((it) => actors.has(it)));
      added = users.filter(
        (path) =>
          !this.has(path) &&
          (reached.has(path) || touched.has(subprojectAt(path)) || loaders.get(path)?.some((it) => reached.has(it))),
      );
    }
  }
}
