// The first pass: each rule on each file that is not held.
import { ts } from 'ts-morph';
import type { PlanOptions } from '../plan/plan.js';
import type { Rule } from '../rule/rule.js';
import { descendants } from '../syntax/nodes.js';
import { sourceOf } from '../syntax/source.js';
import { findSdk } from '../trace/index.js';
import type { Draft } from './draft.js';
import type { Holds } from './holds.js';
import { type Note, runsAllRules } from './notes.js';
import { Pass } from './pass.js';
import type { Revisions } from './revisions.js';
import type { Survey } from './survey.js';
import type { Visits } from './visits.js';

/** What speaks to the other side through messages alone, and so works beside either version. */
const PEER_ONLY = /^typeof (Client|\w*Transport|\w+Schema)$/;

/** Whether a file that stays on v1 works with code on v2: it needs no rewrite, and its own SDK objects stay with it. */
function worksBesideV2({ file, notes }: Draft): boolean {
  if (!file || notes.some(({ rule, status }) => status !== 'notice' && rule !== 'imports')) return false;
  const { source, trace } = file;
  const { isTarget } = trace.project.workspace;
  const imports = source.sdkStrings.map(({ parent }) => parent);
  if (!imports.every((it) => ts.isImportDeclaration(it) && !it.importClause?.name && !it.getText().includes('*')))
    return false;
  const values = imports
    .flatMap((it) => descendants(it, ts.isImportSpecifier))
    .filter((it) => !ts.isTypeOnlyImportDeclaration(it));
  const clients = descendants(source.tree, ts.isNewExpression).filter((it) => trace.sdk(it, 'Client'));
  return (
    values.every((it) => findSdk(trace.declaration(it), PEER_ONLY)) &&
    clients
      .map((it) => trace.flow(it))
      .every(
        ({ uses, escapes }) => escapes.every((it) => it.isDoubt) && !uses.some((use) => isTarget(sourceOf(use).path)),
      )
  );
}

function noteOnNonTarget(draft: Draft, options: PlanOptions): Note[] {
  const first =
    draft.notes.find(({ rule }) => rule === 'imports') ?? draft.notes.find(({ status }) => status !== 'notice');
  if (!first) return [];
  const note: Note = {
    rule: 'leftovers',
    status: 'todo',
    at: first.at,
    message: 'This file still uses v1, and is outside the paths that you named',
    advice: 'Run again with its path too.',
    blocks: runsAllRules(options) && !options.partial && !worksBesideV2(draft),
  };
  return [note];
}

export function checkSources(
  survey: Survey,
  visits: Visits,
  rules: Rule[],
  holds: Holds,
  options: PlanOptions,
): Revisions {
  const { project } = survey;
  const pass = new Pass(survey, options);
  const sources = [...visits.rules].filter(([{ path }]) => !holds.has(path));
  for (const [index, [source, visitors]] of sources.entries()) {
    const file = pass.fileOf(source.tree);
    for (const rule of rules) {
      if (!rule.check || !visitors.has(rule)) continue;
      pass.run(rule.id, source.path, () => {
        for (const report of [...(rule.check?.(file) ?? [])]) pass.report(source.path, rule.id, report);
      });
    }
    options.onProgress?.(index + 1, sources.length, 'plan');
  }
  const drafts = [...pass.drafts.values()];
  holds.addUsers(drafts.filter(({ notes }) => notes.some(({ status }) => status !== 'notice')).map(({ path }) => path));
  for (const draft of drafts.filter(({ path }) => !project.workspace.isTarget(path))) {
    const notes = noteOnNonTarget(draft, options);
    pass.drafts.delete(draft.path);
    pass.draft(draft.path).notes = notes;
  }
  for (const { path, ...note } of [...visits.obstacles.filter((it) => !holds.has(it.path)), ...holds.blockers])
    pass.draft(path).notes.push(note);
  return pass.finish();
}
