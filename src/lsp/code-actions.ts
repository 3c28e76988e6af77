import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type InitializeParams,
  type Position,
  Range,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import type { Plan, TextEdit } from '../plan/plan.js';
import { lineEdits } from '../report/line-edits.js';
import { packageOf, shareOf } from '../report/one-file.js';
import { heldBackLines } from '../report/run-result.js';
import { diagnosticOf, SOURCE, shareOfOpen } from './diagnostics.js';
import type { OpenFile, OpenFiles, Place } from './open-files.js';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.${SOURCE}`;
const MIGRATE_PACKAGE = 'Migrate this package';

export const ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL, CodeActionKind.RefactorRewrite];

export type Client = Pick<InitializeParams, 'capabilities' | 'clientInfo'>;

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

function touches(a: Range, b: Range): boolean {
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

export class CodeActions {
  constructor(
    private readonly files: OpenFiles,
    private readonly client: Client,
  ) {}

  list({ textDocument, range, context: { only } }: CodeActionParams): CodeAction[] {
    const file = this.files.get(textDocument.uri);
    if (!file) return [];
    const wants = (kind: string): boolean => !only || only.some((it) => `${kind}.`.startsWith(it ? `${it}.` : ''));
    const actions = [
      ...(wants(CodeActionKind.QuickFix) ? this.quickFixes(file, range) : []),
      ...(wants(FIX_ALL) ? this.fixAll(file) : []),
      ...(wants(CodeActionKind.RefactorRewrite) ? this.packageAction(file) : []),
    ];
    return actions.filter(
      ({ disabled }) => !disabled || this.client.capabilities.textDocument?.codeAction?.disabledSupport,
    );
  }

  /** Fills in the edit of "Migrate this package". `data.uri` is any file of the package, open or not. */
  resolve(action: CodeAction): CodeAction {
    if (action.edit || !action.data?.uri) return action;
    const place = this.files.get(action.data.uri) ?? this.files.locate(action.data.uri);
    // Edits to closed files carry no version, so they must be made from what is on disk at this moment.
    place.project.diskChanged();
    const plan = place.project.plan(packageOf(place.project.plan(), place.path)?.folder, true);
    const reason = this.refusal(plan);
    if (reason) return { ...action, disabled: { reason } };
    const left = plan.findings.filter(({ status }) => status === 'todo').length;
    const installs = plan.packages.some(({ needsInstall }) => needsInstall);
    return { ...action, edit: this.workspaceEdit(place, plan.changes), data: { ...action.data, left, installs } };
  }

  private refusal(plan: Plan): string | undefined {
    if (plan.changes.length === 0) return heldBackLines({ plan, cwd: plan.root })[0] ?? 'There is nothing to migrate.';
    const canCreate = this.client.capabilities.workspace?.workspaceEdit?.resourceOperations?.includes('create') ?? true;
    if (canCreate || plan.changes.every(({ before }) => before !== undefined)) return undefined;
    return 'The migration adds a file, which this editor cannot do. Run mcp-migrate on the project.';
  }

  private quickFixes(file: OpenFile, range: Range): CodeAction[] {
    return shareOfOpen(file).findings.flatMap((finding) => {
      const diagnostic = diagnosticOf(file, finding);
      if (!finding.quickFix || !touches(diagnostic.range, range)) return [];
      const edit = this.bufferEdit(file, finding.quickFix);
      return { title: `Fix: ${finding.message}`, kind: CodeActionKind.QuickFix, diagnostics: [diagnostic], edit };
    });
  }

  private fixAll(file: OpenFile): CodeAction[] {
    const { change, obstacle } = shareOf(file.project.plan('.', true), file.path, file.document.getText());
    const title = 'Migrate this file';
    if (obstacle) return [{ title, kind: FIX_ALL, disabled: { reason: `Not on its own: ${obstacle}` } }];
    if (!change) return [];
    const manifestWaits = change.kind === 'source' && packageOf(file.project.plan(), file.path)?.needsInstall;
    const edit = this.bufferEdit(file, change.edits);
    return [{ title: manifestWaits ? `${title} (package.json must change too)` : title, kind: FIX_ALL, edit }];
  }

  private packageAction(file: OpenFile): CodeAction[] {
    const { change, obstacle, findings } = shareOfOpen(file);
    if (!change && !obstacle && findings.every(({ status }) => status === 'notice')) return [];
    const action = { title: MIGRATE_PACKAGE, kind: CodeActionKind.RefactorRewrite, data: { uri: file.uri } };
    const reason = packageOf(file.project.plan(), file.path)?.heldBack ?? this.refusal(file.project.plan());
    if (reason) return [{ ...action, disabled: { reason } }];
    const resolvesLater =
      this.client.capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes('edit');
    return [resolvesLater ? action : this.resolve(action)];
  }

  private bufferEdit(file: OpenFile, edits: TextEdit[]): WorkspaceEdit {
    return this.workspaceEdit(file, [{ path: file.path, before: file.document.getText(), after: '', edits }]);
  }

  private workspaceEdit(from: Place, changes: Omit<Plan['changes'][number], 'kind' | 'needs'>[]): WorkspaceEdit {
    const edited = changes.map(({ path, before, after, edits }) => {
      const textDocument = this.files.identify(from, path);
      if (before !== undefined) return { textDocument, edits: lineEdits(before, edits, textDocument.version !== null) };
      // Neovim gives a new buffer one empty line, which would end up after the text.
      const endLine = this.client.clientInfo?.name === 'Neovim' ? 1 : 0;
      return { textDocument, edits: [{ range: Range.create(0, 0, endLine, 0), newText: after }] };
    });
    const created = edited.filter((_, index) => changes[index]?.before === undefined);
    if (created.length === 0 && !this.client.capabilities.workspace?.workspaceEdit?.documentChanges) {
      return { changes: Object.fromEntries(edited.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
    }
    const creations = created.map(({ textDocument }) => ({ kind: 'create' as const, uri: textDocument.uri }));
    return { documentChanges: [...creations, ...edited] };
  }
}
