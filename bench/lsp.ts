// Times the language server from an edit to its diagnostics in a warm project: tsx bench/lsp.ts PROJECT
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createProtocolConnection, type PublishDiagnosticsParams } from 'vscode-languageserver/node';

const WARM_UP_EDITS = 5;
const TIMED_EDITS = 40;

const root = process.argv[2];
if (!root) throw new Error('Give the folder of a v1 project');
const file = readdirSync(resolve(root, 'src'), { recursive: true, encoding: 'utf8' })
  .sort()
  .map((path) => resolve(root, 'src', path))
  .find((path) => path.endsWith('.ts') && readFileSync(path, 'utf8').includes('.tool('));
if (!file) throw new Error(`${root}/src registers no tool`);

const bin = fileURLToPath(new URL('../bin/mcp-migrate.js', import.meta.url));
const server = spawn(process.execPath, [bin, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
const connection = createProtocolConnection(server.stdout, server.stdin);
const uri = pathToFileURL(file).href;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function untilDiagnostics(method: string, params: object): Promise<void> {
  return new Promise((done, fail) => {
    connection.onNotification('textDocument/publishDiagnostics', ({ diagnostics }: PublishDiagnosticsParams) =>
      diagnostics.length > 0 ? done() : fail(new Error('The server found no v1 use')),
    );
    void connection.sendNotification(method, params);
  });
}

function summary(times: number[]): string {
  const sorted = times.slice(WARM_UP_EDITS).sort((a, b) => a - b);
  const at = (share: number): string => `${sorted[Math.floor(sorted.length * share)]?.toFixed(0)} ms`;
  return `median ${at(0.5)}, 90th percentile ${at(0.9)}`;
}

connection.listen();
const codeAction = { resolveSupport: { properties: ['edit'] } };
await connection.sendRequest('initialize', { processId: process.pid, capabilities: { textDocument: { codeAction } } });
const opened = { uri, languageId: 'typescript', version: 0, text: readFileSync(file, 'utf8') };
const cold = await timed(() => untilDiagnostics('textDocument/didOpen', { textDocument: opened }));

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

console.log(`first diagnostics:   ${cold.toFixed(0)} ms`);
console.log(`edit to diagnostics: ${summary(edits)}`);
console.log(`code actions:        ${summary(actions)}`);
