import { spawn } from 'node:child_process';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createProtocolConnection, WorkDoneProgress } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { BIN, ENV, type Files } from '../front-ends/projects.js';

const CAPABLE = {
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'delete'] } },
  window: { workDoneProgress: true },
  textDocument: { codeAction: { disabledSupport: true, resolveSupport: { properties: ['edit'] } } },
};
export const PATIENT = { timeout: 30_000, interval: 25 };
const EVERYWHERE = { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } };

/** The client side of the protocol, talking to the real server process. */
export async function startEditor(root: string, { capabilities = CAPABLE as object, options = {}, bin = BIN } = {}) {
  const server = spawn(process.execPath, [bin, 'lsp', '--stdio'], { env: ENV, stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  onTestFinished(() => {
    connection.dispose();
    server.kill();
  });
  const waiting = new Map();
  const problems = {};
  const [messages, progress] = [[], []];
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, version, diagnostics }) => {
    const path = relative(root, fileURLToPath(uri));
    if (diagnostics.length > 0) problems[path] = diagnostics;
    else delete problems[path];
    waiting.get(`${uri} ${version}`)?.(diagnostics);
  });
  connection.onNotification('window/showMessage', (message) => void messages.push(message));
  connection.onRequest('window/workDoneProgress/create', ({ token }) => {
    connection.onProgress(WorkDoneProgress.type, token, (value) => void progress.push(value));
    return null;
  });
  connection.listen();
  await connection.sendRequest('initialize', {
    capabilities,
    initializationOptions: options,
    processId: null,
    rootUri: pathToFileURL(root).href,
  });
  await connection.sendNotification('initialized', {});
  const uriOf = (path: string) => pathToFileURL(join(root, path)).href;
  const versions = new Map<string, number>();

  return {
    problems,
    messages,
    progress,
    request: (method: string, params: object) => connection.sendRequest(method, params),
    diskChanged: () => connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [] }),
    /** The text of a file's marks, for an assertion that waits for them. */
    marks: (path: string) => expect.poll(() => (problems[path] ?? []).map((it) => it.message).join('\n'), PATIENT),

    /** "Migrate this package" as a command runs it, with no list of actions. */
    async migrate(path: string) {
      const action = await connection.sendRequest('codeAction/resolve', {
        title: 'Migrate',
        data: { uri: uriOf(path) },
      });
      return { ...action, summary: action.command.arguments[0] };
    },

    summaryOfApplied: (path: string) => connection.sendRequest('mcp-migrate/applied', { uri: uriOf(path) }),

    /** Opens the file with this text or changes its buffer, and returns its diagnostics. */
    type(path: string, text: string) {
      const textDocument = { uri: uriOf(path), version: (versions.get(path) ?? 0) + 1 };
      versions.set(path, textDocument.version);
      const published = new Promise((resolve) => waiting.set(`${textDocument.uri} ${textDocument.version}`, resolve));
      if (textDocument.version > 1) {
        connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] });
      } else {
        const opened = { ...textDocument, languageId: 'typescript', text };
        connection.sendNotification('textDocument/didOpen', { textDocument: opened });
      }
      return published;
    },

    async actions(path: string, kind: string, range = EVERYWHERE, triggerKind = 1) {
      const params = {
        textDocument: { uri: uriOf(path) },
        range,
        context: { diagnostics: [], only: [kind], triggerKind },
      };
      const listed = await connection.sendRequest('textDocument/codeAction', params);
      return Promise.all(
        listed.map((it) => (it.edit || it.disabled ? it : connection.sendRequest('codeAction/resolve', it))),
      );
    },

    /** Like an editor, it keeps the byte order mark of a file that it has not opened out of the positions. */
    applied(files: Files, { changes = {}, documentChanges }) {
      const result = { ...files };
      const steps =
        documentChanges ?? Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
      for (const { kind, uri, textDocument, edits } of steps) {
        const path = relative(root, fileURLToPath(uri ?? textDocument.uri));
        if (kind === 'create') result[path] = '';
        else if (kind === 'delete') delete result[path];
        else {
          const bom = !versions.has(path) && result[path].startsWith('\uFEFF') ? '\uFEFF' : '';
          result[path] =
            bom + TextDocument.applyEdits(TextDocument.create('', '', 0, result[path].slice(bom.length)), edits);
        }
      }
      return result;
    },
  };
}
