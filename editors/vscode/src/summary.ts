import { commands, window } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { Summary } from '../../../src/lsp/protocol.js';

/** Only an error with a button stays on the screen until it is answered. */
const SHOW: Record<Summary['state'], (message: string, ...buttons: string[]) => Thenable<string | undefined>> = {
  done: window.showInformationMessage,
  missing: window.showWarningMessage,
  unfinished: window.showErrorMessage,
  failed: window.showErrorMessage,
};

function install({ folder, manager }: Summary['installs'][number]): void {
  const terminal = window.createTerminal({ name: `${manager} install`, cwd: folder });
  terminal.show();
  terminal.sendText(`${manager} install`);
}

export async function showSummary(client: LanguageClient, summary: Summary, uri: string): Promise<void> {
  const { state, message, report, hasPlaces, installs } = summary;
  const buttons = new Map<string, () => unknown>();
  if (hasPlaces) buttons.set('Show the places', () => commands.executeCommand('workbench.actions.view.problems'));
  if (installs.length > 0) buttons.set('Run the install', () => installs.forEach(install));
  if (state === 'missing')
    buttons.set('Migrate again', () => commands.executeCommand('mcp-migrate.migratePackage', uri));
  if (report) {
    client.outputChannel.appendLine(report);
    buttons.set('Show the report', () => client.outputChannel.show());
  }
  // VS Code makes a link of `[text](address)`, and a file can have such a name.
  const text = message.replaceAll('](', '] (');
  // A click closes the message, so it comes back for as long as it has an install to offer.
  const ask = async (): Promise<void> => {
    const choice = await SHOW[state](text, ...buttons.keys());
    if (!choice) return;
    await buttons.get(choice)?.();
    buttons.delete(choice);
    if (buttons.has('Run the install')) await ask();
  };
  void ask();
}
