import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Browser } from '../../editors/vscode/node_modules/playwright-core';
import { createFolder, ENV, migrated, NOTES_ON_ZOD_3, REPOSITORY, readFiles } from '../front-ends/projects.js';

const EXTENSION = join(REPOSITORY, 'editors/vscode');
const { chromium } = createRequire(join(EXTENSION, 'package.json'))('playwright-core');
const SETTINGS = {
  'mcp-migrate.zod': 'keep',
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'npm.fetchOnlinePackageInfo': false,
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  // The sample's packages are not installed.
  'typescript.validate.enable': false,
  'telemetry.telemetryLevel': 'off',
  'window.dialogStyle': 'custom',
  'editor.minimap.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};
/** Only the type checker can tell what the call in `ping.ts` is, so the extension must carry that, and the formatter. */
const FILES = {
  ...NOTES_ON_ZOD_3,
  '.prettierrc': '{ "singleQuote": true, "printWidth": 100 }\n',
  'src/ping.ts': `import { server } from './server.js';

Object.preventExtensions(server).tool('ping', async () => ({ content: [] }));
`,
};
const POLL = { timeout: 60_000, interval: 250 };
const home = createFolder({ 'data/User/settings.json': JSON.stringify(SETTINGS) });
let server: ChildProcess;
let browser: Browser;
let address: string;

beforeAll(async () => {
  const env = { ...ENV, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: '{}' };
  const folders = ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
  execFileSync('code-server', [...folders, '--install-extension', join(EXTENSION, 'mcp-migrate.vsix')], { env });
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust', '--disable-proxy'];
  const flags = [...folders, ...quiet, '--auth', 'none', '--bind-addr', '127.0.0.1:0'];
  server = spawn('code-server', flags, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  for await (const line of createInterface(server.stdout)) {
    address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) break;
  }
  server.stdout.resume();
  browser = await chromium.launch({
    executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-background-networking',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
});

afterAll(async () => {
  await browser?.close();
  if (server) process.kill(-server.pid, 'SIGKILL');
});

async function open(root: string, path: string) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(POLL.timeout);
  onTestFinished(() => page.close());
  const payload = JSON.stringify([['openFile', `vscode-remote://${new URL(address).host}${join(root, path)}`]]);
  await page.goto(`${address}?${new URLSearchParams({ folder: root, payload })}`);
  await page.locator('.editor-instance .view-line').first().waitFor();
  return page;
}

async function runCommand(page, title: string) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(`>${title}`);
  await page.locator('.quick-input-list .monaco-list-row', { hasText: title }).first().click();
}

function isServerRunning() {
  const commands = execFileSync('ps', ['-ww', '-eo', 'args'], { encoding: 'utf8' }).split('\n');
  return commands.some((command) => command.includes(home) && command.includes('cli.cjs lsp'));
}

test('in a project without the SDK, the server does not start', async () => {
  const page = await open(createFolder({ 'package.json': '{}', 'a.ts': 'export {};\n' }), 'a.ts');
  await runCommand(page, 'View: Close All Editors');
  // The answer to the command shows that the extension has looked.
  await runCommand(page, 'MCP: Migrate this package');
  await page.locator('.notification-toast', { hasText: 'No package here uses the MCP SDK v1' }).waitFor();
  expect(isServerRunning()).toBe(false);
});

test('"Migrate this package" previews the edit, applies it whole, and one undo takes it back', async () => {
  const root = createFolder(FILES);
  const page = await open(root, 'src/search.ts');
  await page.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
  expect(isServerRunning()).toBe(true);

  await runCommand(page, 'Refactor...');
  await page.locator('.action-widget', { hasText: 'Migrate this package' }).waitFor();
  await page.keyboard.press('Enter');
  const preview = page.locator('.bulk-edit-panel');
  await preview.locator('.monaco-list-row', { hasText: 'modelcontextprotocol/server' }).first().click();
  await page.locator('.line-insert').first().waitFor({ state: 'attached' });
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  expect(readFiles(root)).toEqual(FILES);

  await preview.getByRole('button', { name: 'Apply' }).click();
  await expect.poll(() => readFiles(root), POLL).toEqual(migrated(FILES, ['--zod', 'keep']));

  await page.getByRole('tab', { name: 'search.ts' }).click();
  await page.locator('.editor-instance .view-line').first().click();
  await page.keyboard.press('Control+z');
  await runCommand(page, 'File: Save All Files');
  await expect.poll(() => readFiles(root), POLL).toEqual(FILES);
});
