import { Position, ProgressLocation, type TextDocument, window, workspace } from 'vscode';
import { CodeActionResolveRequest, type LanguageClient } from 'vscode-languageclient/node';
import { APPLIED_REQUEST, type Summary } from '../../../src/lsp/protocol.js';
import { showSummary } from './summary.js';
import { watchForUndo } from './undo.js';

/** Shows the migration of the package around `uri` in the refactor preview, and applies it if the user agrees. */
export async function previewMigration(client: LanguageClient, uri: string): Promise<void> {
  const title = 'Migrate this package';
  const action = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Planning and checking the migration', cancellable: true },
    (_, token) =>
      client.sendRequest(CodeActionResolveRequest.type, { title, data: { uri } }, token).then(
        (resolved) => (token.isCancellationRequested ? undefined : resolved),
        (error) => (token.isCancellationRequested ? undefined : Promise.reject(error)),
      ),
  );
  if (!action?.edit) {
    if (action) await showSummary(client, action.command?.arguments?.[0], uri);
    return;
  }
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(action.edit);
  const files = edit.entries().map(([file]) => file);
  const documents = async (): Promise<TextDocument[]> => {
    const opened = await Promise.allSettled(files.map((file) => workspace.openTextDocument(file)));
    return opened.flatMap((it) => (it.status === 'fulfilled' ? it.value : []));
  };
  const before = new Map((await documents()).map((it) => [it.uri.toString(), it.getText()]));
  // The preview opens only for an edit that needs confirmation, and shows each such edit unticked. Asking it of one
  // empty edit leaves all the real ones ticked.
  const last = files.at(-1);
  if (last) edit.insert(last, new Position(0, 0), '', { needsConfirmation: true, label: 'No change' });
  if (!(await workspace.applyEdit(edit, { isRefactoring: true }))) return;
  // The install reads package.json from the disk.
  const changed = (await documents()).filter((it) => it.getText() !== before.get(it.uri.toString()));
  const saved = await Promise.all(changed.map((it) => !it.isDirty || it.save()));
  watchForUndo(changed, before);
  const summary = await client.sendRequest<Summary | null>(APPLIED_REQUEST, { uri });
  if (saved.includes(false)) void window.showErrorMessage('Not all migrated files could be saved. Save them first.');
  if (summary) await showSummary(client, summary, uri);
}
