import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  MessageType,
  ShowMessageNotification,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import manifest from '../../package.json' with { type: 'json' };
import { MANIFESTS } from '../workspace/find-root.js';
import { ACTION_KINDS, CodeActions } from './code-actions.js';
import { SOURCE } from './diagnostics.js';
import { Migrations, REPORT_COMMAND, type Target } from './migrations.js';
import { OpenFiles } from './open-files.js';
import { Problems } from './problems.js';
import { APPLIED_REQUEST, type Summary } from './protocol.js';
import type { Client } from './workspace-edit.js';

const WATCHED = '**/{*.ts,*.tsx,*.mts,*.cts,*.js,*.jsx,*.mjs,*.cjs,*.json,*.jsonc,*.yaml,*.yml,*.md,.gitignore}';

function pathsOf(folders: { uri: string }[]): string[] {
  return folders.flatMap(({ uri }) => (uri.startsWith('file:') ? fileURLToPath(uri).replace(/(?<=\w)[\\/]$/, '') : []));
}

class LanguageServer {
  private readonly files = new OpenFiles();
  private readonly client: Client = { capabilities: {} };
  private readonly problems: Problems;
  private readonly migrations: Migrations;

  constructor(private readonly connection: Connection) {
    this.problems = new Problems(connection, this.files);
    this.migrations = new Migrations(connection, this.files, this.client);
  }

  listen(): void {
    const { connection, files, problems } = this;
    const documents = new TextDocuments(TextDocument);
    connection.onInitialize((params) => {
      this.configure(params);
      return {
        serverInfo: { name: SOURCE, version: manifest.version },
        capabilities: {
          positionEncoding: 'utf-16',
          textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
          codeActionProvider: { codeActionKinds: ACTION_KINDS, resolveProvider: true },
          executeCommandProvider: { commands: [REPORT_COMMAND] },
          workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
        },
      };
    });
    connection.onInitialized(() => this.watch());
    connection.onDidChangeWatchedFiles(({ changes }) => this.diskChanged(changes.map(({ uri }) => uri)));
    connection.onCodeAction((params, token) => this.actions(params, token));
    connection.onCodeActionResolve((action, token) => {
      files.diskChanged();
      return this.migrations.resolve(action, token);
    });
    connection.onExecuteCommand(({ arguments: [summary, uri] = [] }) => summary && this.report(summary, uri));
    connection.onRequest(APPLIED_REQUEST, ({ uri }: Target) => this.applied(uri));
    documents.onDidSave(({ document }) => this.diskChanged([document.uri]));
    documents.onDidChangeContent(({ document }) => {
      files.update(document);
      problems.refresh();
    });
    documents.onDidClose(({ document }) => {
      files.close(document.uri);
      this.diskChanged();
    });
    documents.listen(connection);
    connection.listen();
  }

  private configure({
    capabilities,
    clientInfo,
    initializationOptions,
    workspaceFolders,
    rootUri,
  }: InitializeParams): void {
    const { only, skip, zod, partial, stateless, typecheck } = initializationOptions ?? {};
    this.files.options = { only, skip, zod, partial, stateless, typecheck };
    this.files.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    Object.assign(this.client, { capabilities, clientInfo });
  }

  private watch(): void {
    const { connection, files } = this;
    const { didChangeWatchedFiles, workspaceFolders } = this.client.capabilities.workspace ?? {};
    if (didChangeWatchedFiles?.dynamicRegistration) {
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: WATCHED }] })
        .catch(() => connection.console.info('No file watching: the project is read again on each save.'));
    }
    if (workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        files.folders = [...files.folders.filter((it) => !pathsOf(removed).includes(it)), ...pathsOf(added)];
        this.discover();
      });
    }
    this.discover();
  }

  private discover(): void {
    this.attempt(() => this.files.discover());
    this.diskChanged();
  }

  private diskChanged(uris: string[] = []): void {
    const isOwnManifest = (uri: string): boolean =>
      MANIFESTS.includes(basename(uri)) && !uri.includes('/node_modules/');
    if (uris.some(isOwnManifest)) this.attempt(() => this.files.discover());
    this.files.diskChanged();
    this.problems.refresh();
  }

  /** A plan that fails has its mark, so the log is enough here. */
  private attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      this.connection.console.warn(`${SOURCE}: ${(error as Error).message}`);
      return undefined;
    }
  }

  private async actions(params: CodeActionParams, token: CancellationToken): Promise<CodeAction[]> {
    const { resolveSupport, disabledSupport } = this.client.capabilities.textDocument?.codeAction ?? {};
    const listed = this.attempt(() => new CodeActions(this.files, this.problems, this.client).list(params)) ?? [];
    const actions = resolveSupport?.properties.includes('edit')
      ? listed
      : await Promise.all(listed.map((it) => (it.disabled ? it : this.migrations.resolve(it, token))));
    return actions.filter(({ disabled }) => !disabled || disabledSupport);
  }

  /** `uri` is given once the editor has made the edit of a package. */
  private report({ state, message, report }: Summary, uri?: string): void {
    if (uri) this.keepNotices(uri);
    if (report) this.connection.console.info(report);
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type: state === 'done' ? MessageType.Info : MessageType.Warning,
      message: uri
        ? message.replace(/Next, run|$/, (next) => (next ? 'Save all files, then run' : ' Save all files.'))
        : message,
    });
  }

  private applied(uri: string): Promise<Summary | null> {
    this.diskChanged();
    this.keepNotices(uri);
    return this.migrations.applied(this.files.locate(uri).project);
  }

  private keepNotices(uri: string): void {
    const { project } = this.files.locate(uri);
    const plan = this.migrations.offered.get(project);
    if (plan) this.problems.marksOf(project).keepNotices(plan);
    this.problems.refresh();
  }
}

export function startLanguageServer(): void {
  new LanguageServer(createConnection(process.stdin, process.stdout)).listen();
}
