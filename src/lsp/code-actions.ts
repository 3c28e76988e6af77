// Lists the actions from the quick plan. The edits of a migration come later, from the checked one.
import {
  type CodeAction,
  type CodeActionContext,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
  DiagnosticSeverity,
  type Position,
  type Range,
} from 'vscode-languageserver/node';
import { packageOf, shareOf } from '../report/one-file.js';
import { diagnosticOf, MIGRATE_PACKAGE, SOURCE } from './diagnostics.js';
import type { Target } from './migrations.js';
import type { OpenFile, OpenFiles } from './open-files.js';
import type { Problems } from './problems.js';
import { type Client, unsupported, workspaceEdit } from './workspace-edit.js';

const { QuickFix, RefactorRewrite, SourceFixAll } = CodeActionKind;
const FIX_ALL = `${SourceFixAll}.${SOURCE}`;

export const ACTION_KINDS = [QuickFix, FIX_ALL, RefactorRewrite];

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

function touches(a: Range, b: Range): boolean {
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

function isAskedFor({ only }: CodeActionContext, kind: string): boolean {
  return !only || only.some((it) => `${kind}.`.startsWith(it ? `${it}.` : ''));
}

/** An editor applies every `source.fixAll` on saving, unseen. A migration runs only from a menu, or by its own name. */
function mayMigrate({ only, triggerKind }: CodeActionContext, kind: string): boolean {
  if (!only) return true;
  if (kind !== FIX_ALL) return triggerKind !== CodeActionTriggerKind.Automatic || kind === RefactorRewrite;
  return only.includes(FIX_ALL) || (triggerKind === CodeActionTriggerKind.Invoked && !only.includes(SourceFixAll));
}

export class CodeActions {
  constructor(
    private readonly files: OpenFiles,
    private readonly problems: Problems,
    private readonly client: Client,
  ) {}

  list({ textDocument, range, context }: CodeActionParams): CodeAction[] {
    const file = this.files.get(textDocument.uri);
    if (!file) return [];
    const wants = (kind: string): boolean => isAskedFor(context, kind) && mayMigrate(context, kind);
    const marks = this.problems.marksOf(file.project).of(file.path, file.document.getText());
    const hasWork = marks.some(({ severity }) => severity === DiagnosticSeverity.Warning);
    const fixable = marks.filter(({ message }) => String(message).includes(MIGRATE_PACKAGE));
    const diagnostics = fixable.filter((it) => touches(it.range, range));
    const fixes = isAskedFor(context, QuickFix) ? this.quickFixes(file, range) : [];
    const isTheFix = fixes.length === 0 && diagnostics.length > 0 && wants(QuickFix);
    return [
      ...fixes,
      ...(isTheFix ? [{ ...this.packageAction(file), kind: QuickFix, diagnostics }] : []),
      ...(wants(FIX_ALL) ? this.fileAction(file) : []),
      ...(wants(RefactorRewrite) && hasWork && !isTheFix ? [this.packageAction(file)] : []),
    ];
  }

  private quickFixes({ project, path, document }: OpenFile, range: Range): CodeAction[] {
    const { findings, changes } = project.quickPlan();
    return findings.flatMap((finding) => {
      if (finding.path !== path || !finding.quickFix) return [];
      const diagnostic = diagnosticOf(
        document,
        finding,
        changes.find((it) => it.path === path),
      );
      if (!touches(diagnostic.range, range)) return [];
      const change = { path, before: document.getText(), after: '', edits: finding.quickFix };
      const edit = workspaceEdit(this.client, this.files, project, [change]);
      return { title: `Fix: ${finding.message}`, kind: QuickFix, diagnostics: [diagnostic], edit };
    });
  }

  private fileAction({ project, path, uri, document }: OpenFile): CodeAction[] {
    const { change, obstacle } = shareOf(project.quickPlan(), path, document.getText());
    const title = 'Migrate this file';
    if (obstacle) return [{ title, kind: FIX_ALL, disabled: { reason: `Not on its own: ${obstacle}` } }];
    if (!change) return [];
    const manifestWaits = change.kind === 'source' && packageOf(project.quickPlan(), path)?.needsInstall;
    const data: Target = { uri, isOneFile: true };
    return [{ title: manifestWaits ? `${title} (package.json must change too)` : title, kind: FIX_ALL, data }];
  }

  private packageAction({ project, path, uri }: OpenFile): CodeAction {
    const plan = project.quickPlan();
    const outcome = packageOf(plan, path);
    const own = plan.changes.filter((it) => packageOf(plan, it.path) === outcome);
    const reason = outcome?.heldBack ?? unsupported(this.client, own);
    const data: Target = { uri };
    return { title: MIGRATE_PACKAGE, kind: RefactorRewrite, data, ...(reason && { disabled: { reason } }) };
  }
}
