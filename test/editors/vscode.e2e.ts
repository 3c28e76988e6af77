import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Browser } from '../../editors/vscode/node_modules/playwright-core';
import {
  createFolder,
  ENV,
  migrated,
  NOTES_ON_ZOD_3,
  REPOSITORY,
  readFiles,
  writeFiles,
} from '../front-ends/projects.js';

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
  'editor.codeActionsOnSave': { 'source.fixAll': 'explicit' },
  'terminal.integrated.defaultProfile.linux': 'bash',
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
const ADAPTER = 'src/zod3-adapter.ts';
const POLL = { timeout: 60_000, interval: 250 };
const home = createFolder({
  'data/User/settings.json': JSON.stringify(SETTINGS),
  // The editor's terminal gets an npm that only writes down what it is asked to do.
  '.bashrc': 'npm() { echo "$@" > npm.log; }\n',
});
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

/** VS Code drops a request for actions when the marks change, as they do once the check ends, so this asks again. */
async function chooseMigration(page, menu: string) {
  const row = page.locator('.action-widget .monaco-list-row', { hasText: 'Migrate this package' });
  await expect
    .poll(async () => {
      await runCommand(page, menu);
      return row.waitFor({ timeout: 5000 }).then(
        () => true,
        () => false,
      );
    }, POLL)
    .toBe(true);
  await page.keyboard.press('Enter');
}

function toast(page, text: string | RegExp) {
  return page.locator('.notification-toast', { hasText: text });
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
  await toast(page, 'No package here uses the MCP SDK v1').waitFor();
  expect(isServerRunning()).toBe(false);
});

test('a save migrates nothing; the fix previews the edit and applies it whole; an undo asks to save', async () => {
  const root = createFolder(FILES);
  const page = await open(root, 'src/server.ts');
  await page.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
  expect(isServerRunning()).toBe(true);

  await page.locator('.editor-instance .view-line').first().click();
  for (const key of ['Control+End', 'Enter', 'Control+s']) await page.keyboard.press(key);
  const saved = { ...FILES, 'src/server.ts': `${FILES['src/server.ts']}\n` };
  await expect.poll(() => readFiles(root), POLL).toEqual(saved);

  await runCommand(page, 'View: Toggle Problems');
  await page.locator('.markers-panel .monaco-list-row', { hasText: 'index.ts' }).waitFor();
  await page.locator('.editor-instance .view-line').first().getByText('modelcontextprotocol').click();
  await chooseMigration(page, 'Quick Fix...');
  const preview = page.locator('.bulk-edit-panel');
  await preview.locator('.monaco-list-row', { hasText: 'modelcontextprotocol/server' }).first().click();
  await page.locator('.line-insert').first().waitFor({ state: 'attached' });
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  expect(readFiles(root)).toEqual(saved);

  await preview.getByRole('button', { name: 'Apply' }).click();
  await toast(page, /Migrated \d+ files.*zod: stays on zod 3/)
    .getByRole('button', { name: 'Run the install' })
    .waitFor();
  expect(readFiles(root)).toEqual(migrated(saved, ['--zod', 'keep']));

  await page
    .getByRole('tab', { name: /^server\.ts/ })
    .first()
    .click();
  await page.locator('.editor-instance .view-line').first().click();
  await page.keyboard.press('Control+z');
  await toast(page, 'Save the files that the undo changed').getByRole('button', { name: 'Save them' }).click();
  await expect.poll(() => readFiles(root), POLL).toEqual(saved);
});

test('an unticked adapter is named and restored, and what is left can be shown, also after a reload', async () => {
  const root = createFolder(FILES);
  writeFiles(root, { 'src/broken.ts': "import '@modelcontextprotocol/server';\nconst = ;\n" });
  const page = await open(root, 'src/search.ts');
  const preview = page.locator('.bulk-edit-panel');
  await page.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
  await chooseMigration(page, 'Refactor...');
  await preview.locator('.monaco-list-row').first().click();
  const adapter = preview.locator('.monaco-list-row[aria-level="1"]', { hasText: 'zod3-adapter.ts' });
  await page.keyboard.press('Control+ArrowLeft');
  await adapter.locator('input[type=checkbox]').click();
  await preview.getByRole('button', { name: 'Apply' }).click();
  await toast(page, 'Missing: src/zod3-adapter.ts').getByRole('button', { name: 'Migrate again' }).click();
  await adapter.waitFor();
  await preview.getByRole('button', { name: 'Apply' }).click();

  await toast(page, '1 place left to do by hand').getByRole('button', { name: 'Show the places' }).click();
  expect(readFiles(root)[ADAPTER]).toBe(migrated(FILES, ['--zod', 'keep'])[ADAPTER]);
  const place = page.locator('.markers-panel .monaco-list-row', { hasText: 'To do by hand' });
  await place.waitFor();
  await toast(page, '1 place left to do by hand').getByRole('button', { name: 'Run the install' }).click();
  await expect.poll(() => readFiles(root)['npm.log'], POLL).toBe('install\n');
  await page.reload();
  await page.locator('.editor-instance .view-line').first().waitFor();
  await runCommand(page, 'Problems: Focus on Problems View');
  await place.waitFor();
});
