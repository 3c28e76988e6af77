// One run of a list of rules over a workspace.

import { insert, type Span, spanOf } from '../edit/edits.js';
import { rescueComments } from '../edit/rescue-comments.js';
import type { PlanOptions } from '../plan/plan.js';
import { FileContext } from '../rule/file-context.js';
import { audienceOf, type GeneratedModule, placeGenerated, specifierFor } from '../rule/generated.js';
import { writeImports } from '../rule/import-writer.js';
import type { MigratedProject, Report, Rule } from '../rule/rule.js';
import { isSelected } from '../rule/selection.js';
import type { Subproject } from '../rule/subproject.js';
import { Project } from '../workspace/project.js';
import { canImport, v1SpecifiersIn } from '../workspace/v1-specifiers.js';
import type { Workspace } from '../workspace/workspace.js';
import { Draft, notesFor } from './drafts.js';
import { heldWith } from './holds.js';
import { survey } from './survey.js';

const OUTSIDE_TARGET = 'This file is outside the paths to migrate. Run again with it included.';

export class Pass {
  readonly drafts = new Map<string, Draft>();
  readonly subprojects: Subproject[];
  /** Why a whole subproject stays on v1. */
  readonly heldBack = new Map<Subproject, string>();
  private readonly project: Project;
  private readonly files = new Map<string, FileContext>();
  private readonly generated = new Map<string, Subproject>();
  private held = new Set<string>();
  private readonly unreadable = new Set<Subproject>();

  constructor(
    private readonly workspace: Workspace,
    private readonly rules: Rule[],
    private readonly options: PlanOptions,
  ) {
    this.project = new Project(workspace);
    const { subprojects, refused } = survey(this.project, rules, options);
    this.subprojects = subprojects;
    this.checkSources();
    this.holdBlocked();
    this.leaveNonTargets();
    this.finishSources();
    for (const report of refused) {
      this.unreadable.add(report.subproject);
      this.note(this.draft(report.path), 'leftovers', report);
    }
    const migrated = this.migrated();
    for (const rule of rules) {
      for (const report of rule.checkProject?.(migrated) ?? []) this.note(this.draft(report.path), rule.id, report);
    }
  }

  private draft(path: string): Draft {
    let draft = this.drafts.get(path);
    if (!draft) {
      draft = new Draft(path, this.workspace.read(path)?.text);
      this.drafts.set(path, draft);
    }
    return draft;
  }

  private note(draft: Draft, rule: string, report: Report): void {
    if (isSelected(this.options, rule)) draft.edits.push(...(report.fix ?? []));
    draft.notes.push(...notesFor(this.options, rule, report));
  }

  private checkSources(): void {
    const total = this.subprojects.reduce((sum, subproject) => sum + subproject.sources.length, 0);
    let done = 0;
    for (const subproject of this.subprojects) {
      for (const source of subproject.sources) {
        const file = new FileContext(source, subproject);
        let verbatim: Span[] | undefined;
        const draft = new Draft(source.path, source.text, file.edits, () => (verbatim ??= source.verbatim.map(spanOf)));
        this.files.set(source.path, file);
        this.drafts.set(source.path, draft);
        for (const rule of this.rules) {
          for (const report of [...(rule.check?.(file) ?? [])]) {
            this.note(draft, rule.id, report);
            if (report.moves && isSelected(this.options, rule.id)) file.imports.moved.set(...report.moves);
          }
        }
        this.options.onProgress?.(Math.min(++done, total), total);
      }
    }
  }

  private holdBlocked(): void {
    const blockers = new Map(
      [...this.drafts].flatMap(([path, draft]) =>
        draft.notes.filter((note) => note.report.blocks).map((note) => [path, note.report.message] as const),
      ),
    );
    if (blockers.size === 0) return;
    const usesSdk = [...this.drafts.values()]
      .filter((draft) => draft.notes.some((note) => note.status === 'fixed') || blockers.has(draft.path))
      .map(({ path }) => path);
    const blocked = [...blockers.keys()];
    // `--partial` spares the blocked files, unless they are all that there is.
    this.held = this.options.partial
      ? new Set(usesSdk.length > blocked.length ? blocked : [])
      : heldWith(this.project, blocked, new Set(usesSdk));
    const { held } = this;
    for (const subproject of this.subprojects) {
      const own = subproject.sources.map(({ path }) => path).filter((path) => usesSdk.includes(path));
      subproject.isPartlyHeld = own.some((path) => held.has(path));
      subproject.reset();
      if (!subproject.isPartlyHeld || !own.every((path) => held.has(path))) continue;
      const reason = own.map((path) => blockers.get(path)).find(Boolean);
      this.heldBack.set(subproject, reason ?? 'It shares SDK objects with a package that has to stay on v1');
    }
    if (this.subprojects.some((subproject) => subproject.isPartlyHeld && !this.heldBack.has(subproject)))
      this.checkSources();
    for (const path of [
      ...held,
      ...[...this.heldBack.keys()].flatMap((subproject) => subproject.sources.map((source) => source.path)),
    ]) {
      const draft = this.draft(path);
      draft.withdraw();
      draft.notes = draft.notes.filter((note) => note.report.blocks);
    }
  }

  private leaveNonTargets(): void {
    for (const draft of this.drafts.values()) {
      if (this.workspace.isTarget(draft.path)) continue;
      const first =
        draft.notes.find((note) => note.rule === 'imports') ?? draft.notes.find((note) => note.status !== 'notice');
      draft.withdraw();
      draft.notes = [];
      if (!first || !this.files.get(draft.path)?.subproject.isInReach) continue;
      const report = {
        at: first.report.at,
        message: 'A file outside the target still uses v1',
        advice: OUTSIDE_TARGET,
      };
      draft.notes.push({ rule: 'leftovers', report, status: 'todo' });
    }
  }

  private finishSources(): void {
    const changing = [...this.files.values()].filter(
      (file) => file.edits.length > 0 || this.draft(file.source.path).notes.some((note) => note.status === 'fixed'),
    );
    const audiences = new Map<GeneratedModule, Map<string, FileContext[]>>();
    for (const file of changing) {
      rescueComments(file.source.text, file.edits, file.layout);
      file.addHelpers();
      const modules = file.imports.needs.flatMap(({ from, local }) =>
        typeof from !== 'string' && file.writes(local) ? from : [],
      );
      for (const module of new Set(modules)) {
        const users = audiences.get(module) ?? new Map<string, FileContext[]>();
        audiences.set(module, users.set(audienceOf(file), [...(users.get(audienceOf(file)) ?? []), file]));
      }
    }
    const places = new Map<FileContext, Map<GeneratedModule, string>>();
    for (const [module, byAudience] of audiences) {
      for (const users of byAudience.values()) {
        const { path, text } = placeGenerated(module, users);
        if (text !== undefined) this.draft(path).edits.push(insert(0, text));
        for (const user of users) {
          places.set(user, (places.get(user) ?? new Map()).set(module, specifierFor(user, path)));
          if (text === undefined) continue;
          this.generated.set(path, user.subproject);
          this.draft(user.source.path).needs.push(path);
        }
      }
    }
    for (const file of changing)
      file.edits.push(...writeImports(file, (module) => places.get(file)?.get(module) ?? ''));
  }

  private migrated(): MigratedProject {
    const textOf = (path: string): string => this.drafts.get(path)?.text ?? this.workspace.read(path)?.text ?? '';
    const v1Left = (subproject: Subproject): Map<string, string[]> => {
      const left = subproject.paths
        .filter(canImport)
        .map((path) => [path, v1SpecifiersIn(path, textOf(path))] as const);
      return new Map(left.filter(([, specifiers]) => specifiers.length > 0));
    };
    return {
      subprojects: this.subprojects.filter((subproject) => !this.heldBack.has(subproject) && subproject.isInReach),
      textOf,
      filesOf: (subproject) => [
        ...subproject.documents.map(({ path }) => path),
        ...[...this.generated].flatMap(([path, owner]) => (owner === subproject ? path : [])),
      ],
      needsOf: (path) => this.drafts.get(path)?.needs ?? [],
      isSettled: (path) =>
        this.held.has(path) || (this.drafts.get(path)?.notes.some((note) => note.status === 'todo') ?? false),
      v1Left: (subproject) => subproject.fact(v1Left),
      keepsV1: (subproject) =>
        this.unreadable.has(subproject) ||
        subproject.isPartlyHeld ||
        !subproject.isInReach ||
        subproject.fact(v1Left).size > 0,
    };
  }
}
