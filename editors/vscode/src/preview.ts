import { Position, window, workspace } from 'vscode';
import { CodeActionResolveRequest, type LanguageClient } from 'vscode-languageclient/node';

/** Shows the migration of the package around `uri` in the refactor preview, and applies it if the user agrees. */
export async function previewMigration(client: LanguageClient, uri: string): Promise<void> {
  const action = await client.sendRequest(CodeActionResolveRequest.type, { title: 'Migrate', data: { uri } });
  if (!action.edit) {
    void window.showInformationMessage(action.disabled?.reason ?? 'There is nothing to migrate.');
    return;
  }
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(action.edit);
  // The preview opens only for an edit that needs confirmation, and shows each such edit unticked. Asking it of one
  // empty edit leaves all the real ones ticked.
  const [file] = edit.entries().at(-1) ?? [];
  if (file) edit.insert(file, new Position(0, 0), '', { needsConfirmation: true, label: 'No change' });
  if (!(await workspace.applyEdit(edit, { isRefactoring: true }))) return;
  const { left, installs } = action.data;
  const steps = [
    installs ? "Run your package manager's install." : '',
    left > 0 ? `Left to do by hand: ${left}. Each place has a warning, and mcp-migrate --check lists them.` : '',
  ];
  void window.showInformationMessage(['Migrated to MCP SDK v2.', ...steps].filter(Boolean).join(' '));
}
