// Runs one rule on the text that the plan has made so far, so that it sees v2 alone and meets no other rule's edits.
import { spanOf } from '../core/edits.js';
import { FileContext } from '../core/file-context.js';
import { importListOf } from '../core/import-lists.js';
import { writeImports } from '../core/import-writer.js';
import type { PlanOptions } from '../core/plan.js';
import { type Source, sourceOf } from '../core/source.js';
import { Unit } from '../core/unit.js';
import { Conversions } from '../serving/conversions.js';
import type { ServingRule } from '../serving/serving-rule.js';
import { Tracer } from '../trace/tracer.js';
import { Project } from '../workspace/project.js';
import type { Workspace } from '../workspace/workspace.js';
import { Draft, isSelected, notesFor } from './drafts.js';
import type { Pass } from './pass.js';
import { compose, type Revision } from './revisions.js';

/** The manifests need no second look: these rules import only from packages that the transports already need. */
export function runLaterPass(
  workspace: Workspace,
  pass: Pass,
  revisions: Map<string, Revision>,
  rule: ServingRule,
  options: PlanOptions,
): void {
  const migrated = workspace.fork();
  for (const { path, before, text } of revisions.values()) if (text !== (before ?? '')) migrated.override(path, text);
  const project = new Project(migrated);
  const trace = new Tracer(project);
  const files = new Map<Source, FileContext>();
  const drafts = new Map<Source, Draft>();
  const draftOf = (source: Source, unit: Unit): Draft => {
    if (!drafts.has(source)) {
      const file = new FileContext(source, unit);
      files.set(source, file);
      drafts.set(source, new Draft(source.path, source.text, file.edits, () => source.verbatim.map(spanOf)));
    }
    return drafts.get(source) as Draft;
  };

  for (const { pkg, documents } of pass.units.filter((it) => !pass.heldBack.has(it))) {
    const unit = new Unit(project.packageOf(pkg.manifestPath), trace, options);
    unit.documents.push(...documents.flatMap(({ path }) => migrated.read(path) ?? []));
    const conversions = new Conversions(
      unit,
      (node) => {
        draftOf(sourceOf(node), unit);
        return files.get(sourceOf(node)) as FileContext;
      },
      rule.staleComment,
    );
    rule.convert(conversions);
    for (const report of conversions.reports) {
      for (const note of notesFor(options, rule.id, report)) draftOf(sourceOf(report.at), unit).notes.push(note);
    }
    for (const source of isSelected(options, rule.id) ? conversions.done.sources : [])
      draftOf(source, unit).edits.push(...conversions.done.editsFor(source));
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
