import {
  createConnection,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import manifest from '../../package.json' with { type: 'json' };
import { ACTION_KINDS, type Client, CodeActions } from './code-actions.js';
import { diagnosticsOf, SOURCE } from './diagnostics.js';
import { OpenFiles } from './open-files.js';

const WATCHED = '**/{*.ts,*.tsx,*.mts,*.cts,*.js,*.jsx,*.mjs,*.cjs,*.json,*.yaml,.gitignore}';
/** Long enough for the keystrokes that queued up during one plan to be read before the next. */
const SETTLE_MS = 5;

export function startLanguageServer(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const files = new OpenFiles();
  let client: Client = { capabilities: {} };
  let timer: NodeJS.Timeout | undefined;
  let lastProblem: string | undefined;

  /** A manifest is malformed for as long as someone is typing in it, so each problem is told once, and quietly. */
  function attempt<Result>(work: () => Result[]): Result[] {
    try {
      return work();
    } catch (error) {
      const { message } = error as Error;
      if (message !== lastProblem) connection.console.warn(`${SOURCE}: ${message}`);
      lastProblem = message;
      return [];
    }
  }

  function publishSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const file of files.all()) {
        const diagnostics = attempt(() => diagnosticsOf(file));
        void connection.sendDiagnostics({ uri: file.uri, version: file.document.version, diagnostics });
      }
    }, SETTLE_MS);
  }

  function diskChanged(): void {
    files.diskChanged();
    publishSoon();
  }

  connection.onInitialize(({ capabilities, clientInfo, initializationOptions }) => {
    const { only, skip, zod, partial, stateless } = initializationOptions ?? {};
    files.options = { only, skip, zod, partial, stateless };
    client = { capabilities, clientInfo };
    return {
      serverInfo: { name: SOURCE, version: manifest.version },
      capabilities: {
        positionEncoding: 'utf-16',
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        codeActionProvider: { codeActionKinds: ACTION_KINDS, resolveProvider: true },
      },
    };
  });
  connection.onInitialized(() => {
    if (!client.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: WATCHED }] })
      .catch(() => connection.console.info('No file watching: the project is read again on each save.'));
  });
  connection.onDidChangeWatchedFiles(diskChanged);
  connection.onCodeAction((params) => attempt(() => new CodeActions(files, client).list(params)));
  connection.onCodeActionResolve((action) => new CodeActions(files, client).resolve(action));
  documents.onDidSave(diskChanged);
  documents.onDidChangeContent(({ document }) => {
    files.update(document);
    publishSoon();
  });
  documents.onDidClose(({ document: { uri } }) => {
    files.close(uri);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    diskChanged();
  });
  documents.listen(connection);
  connection.listen();
}
