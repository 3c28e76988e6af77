// The driver of every pass: it gives rules their files, gathers what they report, and adds the imports that they need.
import type { ts } from 'ts-morph';
import { insert } from '../edit/edits.js';
import { rescueComments } from '../edit/rescue-comments.js';
import type { PlanOptions } from '../plan/plan.js';
import { FileContext } from '../rule/file-context.js';
import { audienceOf, type GeneratedModule, placeGenerated, specifierFor } from '../rule/generated.js';
import { writeImports } from '../rule/import-writer.js';
import type { Report } from '../rule/rule.js';
import { isSelected } from '../rule/selection.js';
import { type Source, sourceOf } from '../syntax/source.js';
import { Draft } from './draft.js';
import { attempt, noteOf } from './notes.js';
import type { Revisions } from './revisions.js';
import type { Survey } from './survey.js';

export class Pass {
  readonly drafts = new Map<string, Draft>();

  constructor(
    private readonly survey: Survey,
    private readonly options: PlanOptions,
  ) {}

  draft(path: string, source?: Source): Draft {
    let draft = this.drafts.get(path);
    if (!draft || (source && !draft.file)) {
      const file = source && new FileContext(source, this.survey.subprojectAt(path));
      const notes = draft?.notes ?? [];
      draft = new Draft(path, this.survey.project.workspace.read(path)?.text, file);
      draft.notes = notes;
      this.drafts.set(path, draft);
    }
    return draft;
  }

  readonly fileOf = (node: ts.Node): FileContext => {
    const source = sourceOf(node);
    return this.draft(source.path, source).file as FileContext;
  };

  report(path: string, rule: string, report: Report): void {
    const draft = this.draft(path);
    const note = noteOf(this.options, rule, report);
    if (note) draft.notes.push(report.quickFix ? { ...note, quickFix: draft.flatten(report.quickFix) } : note);
    if (!isSelected(this.options, rule)) return;
    draft.edits.push(...(report.fix ?? []));
    if (report.moves) draft.file?.imports.moved.set(...report.moves);
  }

  /** A failure of `work` is reported at `path`. */
  run<T>(rule: string, path: string, work: () => T): T | undefined {
    return attempt(rule, work, (note) => this.draft(path).notes.push(note));
  }

  /** `keepsComments` is false for a pass that removes comments on purpose. */
  finish(keepsComments = true): Revisions {
    const changing = [...this.drafts.values()].flatMap((draft) => (draft.isChanging && draft.file) || []);
    for (const file of changing) {
      if (keepsComments) rescueComments(file.source.text, file.edits, file.layout);
      file.addHelpers();
    }
    const specifiers = this.generateModules(changing);
    for (const file of changing) {
      const locate = (module: GeneratedModule): string => specifiers.get(file)?.get(module) ?? '';
      this.run('imports', file.source.path, () => file.edits.push(...writeImports(file, locate)));
    }
    const drafts = [...this.drafts.values()].filter(({ edits, notes }) => edits.length + notes.length > 0);
    return new Map(drafts.map((draft) => [draft.path, draft.revision()]));
  }

  /** Returns the specifier by which each file imports each of its modules. */
  private generateModules(files: FileContext[]): Map<FileContext, Map<GeneratedModule, string>> {
    const audiences = new Map<GeneratedModule, Map<string, FileContext[]>>();
    for (const file of files) {
      const modules = file.imports.needs.flatMap(({ from, local }) =>
        typeof from !== 'string' && file.writes(local) ? from : [],
      );
      for (const module of new Set(modules)) {
        const users = audiences.get(module) ?? new Map<string, FileContext[]>();
        audiences.set(module, users.set(audienceOf(file), [...(users.get(audienceOf(file)) ?? []), file]));
      }
    }
    const specifiers = new Map<FileContext, Map<GeneratedModule, string>>();
    for (const [module, byAudience] of audiences) {
      for (const users of byAudience.values()) {
        const { path, text } = placeGenerated(module, users, (it) => this.drafts.has(it));
        if (text !== undefined) this.draft(path).edits.push(insert(0, text));
        for (const user of users) {
          specifiers.set(user, (specifiers.get(user) ?? new Map()).set(module, specifierFor(user, path)));
          if (text !== undefined) this.draft(user.source.path).needs.push(path);
        }
      }
    }
    return specifiers;
  }
}
