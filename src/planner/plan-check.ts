// Asks the compiler about one state of the plan after another.

import type { Subproject } from '../rule/subproject.js';
import { V1 } from '../sdk/packages.js';
import { isKnownUnreadable } from '../syntax/source.js';
import { type CompileError, compileErrors } from '../typecheck/compile-errors.js';
import { Compiler } from '../typecheck/compiler.js';
import { filesOnV2, filesToCheck, isInstalled } from '../typecheck/files-to-check.js';
import { withoutOld } from '../typecheck/new-errors.js';
import { Project } from '../workspace/project.js';
import { changedPaths, originIn, type Revisions, workspaceWith } from './revisions.js';
import type { Survey } from './survey.js';

export interface PlanError extends CompileError {
  /** False for one that the file had before. Those are repaired where that can be, and reported only in files that were on v2 already. */
  isNew: boolean;
}

export class PlanCheck {
  /** The files of the last whole check. */
  checked = new Set<string>();
  private readonly compiler: Compiler;
  private readonly oldErrors = new Map<string, CompileError[]>();
  private readonly onV2: Set<string>;

  constructor(private readonly original: Survey) {
    const { project } = original;
    this.compiler = new Compiler(project.workspace.root);
    this.onV2 = new Set(filesOnV2(project).filter(project.workspace.isTarget));
  }

  /** Whether the compiler can see all that the file's package depends on. */
  seesAllOf(path: string): boolean {
    return this.original.subprojectAt(path).fact(hasAllInstalled);
  }

  errorsOf(revisions: Revisions): PlanError[] {
    const migrated = this.projectWith(revisions);
    const visited = this.original.subprojects.flatMap(({ sources }) => sources.map(({ path }) => path));
    const affected = filesToCheck(this.original.project, migrated, [...changedPaths(revisions), ...this.onV2], visited);
    this.checked = new Set([...affected].filter((path) => !this.isUnreadable(path)));
    return this.errorsIn(migrated, revisions, this.checked);
  }

  /** After a further change to some files, the errors of all that it can affect, and of `others`. */
  errorsAfter(revisions: Revisions, changed: string[], others: string[]): { paths: Set<string>; errors: PlanError[] } {
    const migrated = this.projectWith(revisions);
    const affected = [...filesToCheck(migrated, migrated, changed, [...this.checked]), ...others];
    const paths = new Set(affected.filter((path) => !this.isUnreadable(path)));
    return { paths, errors: this.errorsIn(migrated, revisions, paths) };
  }

  close(): void {
    this.compiler.close();
  }

  wasOnV2(path: string): boolean {
    return this.onV2.has(path);
  }

  private projectWith(revisions: Revisions): Project {
    return new Project(workspaceWith(this.original.project.workspace, revisions));
  }

  private isUnreadable(path: string): boolean {
    const document = this.original.project.workspace.read(path);
    return document !== undefined && isKnownUnreadable(document);
  }

  private errorsIn(migrated: Project, revisions: Revisions, paths: Set<string>): PlanError[] {
    const { project } = this.original;
    const errors = compileErrors(this.compiler, migrated, paths);
    const failing = [...new Set(errors.map(({ path }) => path))].filter((path) => paths.has(path));
    const unknown = failing.filter((path) => !this.oldErrors.has(path) && project.workspace.paths.has(path));
    const found = changedPaths(revisions).length > 0 ? compileErrors(this.compiler, project, unknown) : errors;
    for (const path of unknown)
      this.oldErrors.set(
        path,
        found.filter((it) => it.path === path),
      );
    const origin = originIn(revisions);
    // The v1 that stands in for one that is not installed may be stricter than the project's own.
    const isGuess = ({ path }: CompileError): boolean => revisions.has(path) && !project.packageOf(path).installed(V1);
    const fresh = new Set(
      withoutOld(
        errors,
        failing.flatMap((path) => this.oldErrors.get(path) ?? []),
        project,
        origin,
      ),
    );
    return errors.flatMap((error) =>
      fresh.has(error) || this.onV2.has(error.path) || isGuess(error) ? { ...error, isNew: fresh.has(error) } : [],
    );
  }
}

function hasAllInstalled({ project, pkg }: Subproject): boolean {
  return isInstalled(project, pkg);
}
