// The last pass: manifests, configs and whatever else follows from the migrated sources.
import { type Edit, remove } from '../edit/edits.js';
import type { PlanOptions } from '../plan/plan.js';
import type { MigratedProject, Rule } from '../rule/rule.js';
import type { Subproject } from '../rule/subproject.js';
import type { CompileError } from '../typecheck/compile-errors.js';
import { canImport, v1SpecifiersIn } from '../workspace/v1-specifiers.js';
import { Draft } from './draft.js';
import { migrateExamples } from './examples.js';
import type { Holds } from './holds.js';
import { Pass } from './pass.js';
import { type Revision, type Revisions, revised } from './revisions.js';
import type { Survey } from './survey.js';

function migratedProject(
  rules: Rule[],
  survey: Survey,
  revisions: Revisions,
  holds: Holds,
  declarationErrors: CompileError[],
): MigratedProject {
  const { project, subprojects, subprojectAt } = survey;
  const textOf = (path: string): string => revisions.get(path)?.text ?? project.workspace.read(path)?.text ?? '';
  const generated = [...revisions.values()].filter(({ before }) => before === undefined).map(({ path }) => path);
  const left = new Map<Subproject, Map<string, string[]>>();
  const v1Left = (subproject: Subproject): Map<string, string[]> => {
    let found = left.get(subproject);
    if (!found) {
      const paths = new Set([...subproject.documents.map(({ path }) => path), ...subproject.paths.filter(canImport)]);
      const all = [...paths].map((path) => [path, v1SpecifiersIn(path, textOf(path))] as const);
      found = new Map(all.filter(([, specifiers]) => specifiers.length > 0));
      left.set(subproject, found);
    }
    return found;
  };
  const isUnreadable = ({ path, notes }: Revision): boolean =>
    notes.some(({ rule }) => rule === 'leftovers') && !project.source(path);
  const unreadable = new Set([...revisions.values()].filter(isUnreadable).map(({ path }) => subprojectAt(path)));
  return {
    subprojects: subprojects.filter((it) => it.isInReach && !holds.reasonFor(it)),
    declarationErrors,
    textOf,
    filesOf: (subproject) => [
      ...subproject.documents.map(({ path }) => path),
      ...generated.filter((it) => subprojectAt(it) === subproject),
    ],
    needsOf: (path) => revisions.get(path)?.needs ?? [],
    isHeld: (path) => holds.has(path),
    isSettled: (path) =>
      holds.has(path) || (revisions.get(path)?.notes.some(({ status }) => status === 'todo') ?? false),
    v1Left,
    migrateExamples: (files) => migrateExamples(rules, project.workspace.root, files),
    keepsV1: (it) => unreadable.has(it) || it.isPartlyHeld || !it.isInReach || v1Left(it).size > 0,
  };
}

/** These rules speak of the files as they were read. This says the same of the text that the earlier passes leave. */
function rebased(draft: Draft, { text, moved }: Revision): Draft {
  const shifted = <T extends Pick<Edit, 'start' | 'end'>>(span: T): T => ({
    ...span,
    start: moved(span.start),
    end: moved(span.end),
  });
  const later = new Draft(draft.path, text);
  later.notes = draft.notes.map((note) => ({ ...note, at: shifted(note.at) }));
  for (const edit of draft.edits)
    later.edits.push({
      ...shifted(edit),
      parts: edit.parts.map((part) => (typeof part === 'string' ? part : shifted(part))),
    });
  return later;
}

export function withProjectChanges(
  rules: Rule[],
  survey: Survey,
  revisions: Revisions,
  holds: Holds,
  options: PlanOptions,
  declarationErrors: CompileError[] = [],
): Revisions {
  const migrated = migratedProject(rules, survey, revisions, holds, declarationErrors);
  const pass = new Pass(survey, options);
  for (const rule of rules.filter((it) => it.checkProject)) {
    pass.run(rule.id, 'package.json', () => {
      for (const report of [...(rule.checkProject?.(migrated) ?? [])]) {
        if (holds.has(report.path) && !report.fix) continue;
        const whole = { start: 0, end: survey.project.workspace.read(report.path)?.text.length ?? 0 };
        pass.report(report.path, rule.id, report.deletes ? { ...report, fix: [remove(whole)] } : report);
      }
    });
  }
  for (const [path, draft] of pass.drafts) {
    const earlier = revisions.get(path);
    if (earlier) pass.drafts.set(path, rebased(draft, earlier));
  }
  return revised(revisions, pass.finish());
}
