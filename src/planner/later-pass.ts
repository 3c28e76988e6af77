// Runs one rule on the text that the plan has made so far, so that it sees v2 alone and meets no other rule's edits.

import type { ts } from 'ts-morph';
import { spanOf } from '../edit/edits.js';
import { importListOf } from '../edit/import-lists.js';
import type { PlanOptions } from '../plan/plan.js';
import { FileContext } from '../rule/file-context.js';
import { writeImports } from '../rule/import-writer.js';
import type { Rule } from '../rule/rule.js';
import { isSelected } from '../rule/selection.js';
import { Subproject } from '../rule/subproject.js';
import { type Source, sourceOf } from '../syntax/source.js';
import { Tracer } from '../trace/index.js';
import { Project } from '../workspace/project.js';
import type { Workspace } from '../workspace/workspace.js';
import { Draft, notesFor } from './drafts.js';
import type { Pass } from './pass.js';
import { compose, type Revision } from './revisions.js';

/** The manifests need no second look: these rules import only from packages that the transports already need. */
export function runLaterPass(
  workspace: Workspace,
  pass: Pass,
  revisions: Map<string, Revision>,
  rule: Rule,
  options: PlanOptions,
): void {
  const migrated = workspace.fork();
  for (const { path, before, text } of revisions.values()) if (text !== (before ?? '')) migrated.override(path, text);
  const project = new Project(migrated);
  const trace = new Tracer(project);
  const files = new Map<Source, FileContext>();
  const drafts = new Map<Source, Draft>();
  const draftOf = (source: Source, subproject: Subproject): Draft => {
    if (!drafts.has(source)) {
      const file = new FileContext(source, subproject);
      files.set(source, file);
      drafts.set(source, new Draft(source.path, source.text, file.edits, () => source.verbatim.map(spanOf)));
    }
    return drafts.get(source) as Draft;
  };

  for (const { pkg, documents } of pass.subprojects.filter((it) => !pass.heldBack.has(it))) {
    const subproject = new Subproject(project.packageOf(pkg.manifestPath), trace, options);
    subproject.documents.push(...documents.flatMap(({ path }) => migrated.read(path) ?? []));
    const fileOf = (node: ts.Node): FileContext => {
      draftOf(sourceOf(node), subproject);
      return files.get(sourceOf(node)) as FileContext;
    };
    const { reports = [], edits = [] } = rule.convert?.({ subproject, fileOf, rejected: new Map() }) ?? {};
    for (const report of reports) {
      for (const note of notesFor(options, rule.id, report)) draftOf(sourceOf(report.at), subproject).notes.push(note);
    }
    for (const [source, own] of isSelected(options, rule.id) ? edits : [])
      draftOf(source, subproject).edits.push(...own);
  }

  for (const [source, file] of files) {
    if (file.edits.length > 0) {
      // New imports of the SDK go where the transport's stood.
      for (const statement of source.tree.statements.filter((it) => it.getText().includes('ServerTransport'))) {
        const list = importListOf(statement, source, file.layout);
        if (list) file.imports.moved.set(list, list.bindings);
      }
      file.addHelpers();
      file.edits.push(...writeImports(file, () => ''));
    }
  }
  // A draft takes back its own edits if they overlap, and the other files of a conversion must not change without it.
  const isFaulty = [...drafts.values()].some((draft) => draft.edits.length > 0 && !draft.change());
  for (const [source, draft] of drafts) {
    if (isFaulty) draft.withdraw('Another file of this change could not be written. Make the change by hand.');
    const earlier = revisions.get(source.path);
    revisions.set(source.path, earlier ? compose(earlier, draft) : draft);
  }
}
