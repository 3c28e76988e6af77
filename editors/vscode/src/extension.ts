import { commands, type ExtensionContext, type Uri, window, workspace } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

let client: Promise<LanguageClient> | undefined;

const V1 = '"@modelcontextprotocol/sdk"';
/** v2 counts too, since a migration can leave places to do after it has taken v1 out. */
const ANY_VERSION = '"@modelcontextprotocol/';

async function namesSdk(manifest: Uri, name = ANY_VERSION): Promise<boolean> {
  return Buffer.from(await workspace.fs.readFile(manifest)).includes(name);
}

async function findSdkManifest(name = ANY_VERSION): Promise<Uri | undefined> {
  for (const manifest of await workspace.findFiles('**/package.json', '**/node_modules/**')) {
    if (await namesSdk(manifest, name)) return manifest;
  }
  return undefined;
}

/** An activation event cannot look inside a file, so this does, and loads nothing more in other projects. */
export async function activate(context: ExtensionContext): Promise<void> {
  const wake = (): Promise<LanguageClient> => {
    client ??= import('./client.js').then(({ startClient }) => startClient(context));
    return client;
  };
  const wakeFor = async (manifest: Uri): Promise<void> => {
    if (!client && !manifest.path.includes('/node_modules/') && (await namesSdk(manifest))) await wake();
  };
  const migrate = async (uri?: string): Promise<void> => {
    const active = window.activeTextEditor?.document.uri;
    const target =
      uri ??
      (active?.scheme === 'file' ? active : ((await findSdkManifest(V1)) ?? (await findSdkManifest())))?.toString();
    if (target) await (await import('./preview.js')).previewMigration(await wake(), target);
    else void window.showInformationMessage('No package here uses the MCP SDK v1.');
  };
  const manifests = workspace.createFileSystemWatcher('**/package.json');
  context.subscriptions.push(
    manifests,
    manifests.onDidCreate(wakeFor),
    manifests.onDidChange(wakeFor),
    commands.registerCommand('mcp-migrate.migratePackage', migrate),
    workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration('mcp-migrate')) await (await client)?.restart();
    }),
  );
  if (await findSdkManifest()) await wake();
}

export async function deactivate(): Promise<void> {
  await (await client)?.stop();
}
