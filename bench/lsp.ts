import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection, type PublishDiagnosticsParams } from 'vscode-languageserver/node';
import { BIN, median } from './measure.js';

const WARM_UP_EDITS = 5;
const TIMED_EDITS = 25;

/** Milliseconds, as the editor sees them. The last two are medians in a warm project. */
export interface EditorTimes {
  first: number;
  edit: number;
  actions: number;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Opens one file in a real language server, and types in it. */
export async function timeLanguageServer(root: string, path: string, text: string): Promise<EditorTimes> {
  const server = spawn(process.execPath, [BIN, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const uri = pathToFileURL(join(root, path)).href;
  const untilDiagnostics = (method: string, params: object): Promise<void> =>
    new Promise((done, fail) => {
      connection.onNotification('textDocument/publishDiagnostics', (published: PublishDiagnosticsParams) => {
        if (published.uri !== uri) return;
        if (published.diagnostics.length > 0) done();
        else fail(new Error('The server found no v1 use'));
      });
      void connection.sendNotification(method, params);
    });

  connection.listen();
  const capabilities = { textDocument: { codeAction: { resolveSupport: { properties: ['edit'] } } } };
  await connection.sendRequest('initialize', { processId: process.pid, capabilities });
  const opened = { uri, languageId: 'typescript', version: 0, text };
  const first = await timed(() => untilDiagnostics('textDocument/didOpen', { textDocument: opened }));

  const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
  const [edits, actions]: [number[], number[]] = [[], []];
  for (let version = 1; version <= WARM_UP_EDITS + TIMED_EDITS; version++) {
    const change = { textDocument: { uri, version }, contentChanges: [{ range, text: `const edit${version} = 1;\n` }] };
    edits.push(await timed(() => untilDiagnostics('textDocument/didChange', change)));
    const request = { textDocument: { uri }, range, context: { diagnostics: [] } };
    actions.push(await timed(() => connection.sendRequest('textDocument/codeAction', request)));
  }
  connection.dispose();
  server.kill();
  return { first, edit: median(edits.slice(WARM_UP_EDITS)), actions: median(actions.slice(WARM_UP_EDITS)) };
}
