import { chmodSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { installsFor } from '../../src/write/install.js';
import { planOf } from '../front-ends/plans.js';
import { createFolder, createRepository, type Files, NOTES, readFiles, runCli } from '../front-ends/projects.js';

async function installsIn(files: Files, folders = ['.']) {
  const root = createFolder({ 'package.json': '{}', ...files });
  const installs = await installsFor(
    planOf({ root, packages: folders.map((folder) => ({ folder, needsInstall: true })) }),
  );
  return installs.map(({ folder, manager }) => `${manager} in ${relative(root, folder) || '.'}`);
}

test.each([
  ['npm', {}],
  ['pnpm', { 'pnpm-lock.yaml': '' }],
  ['yarn', { 'yarn.lock': '' }],
  ['bun', { 'bun.lock': '' }],
  ['pnpm', { 'package.json': '{"packageManager":"pnpm@9.0.0"}' }],
  ['yarn', { 'package.json': '\uFEFF{"packageManager":"yarn@4.0.0"}' }],
])('finds %s from %j', async (manager, files) => {
  expect(await installsIn(files)).toEqual([`${manager} in .`]);
});

test.each([
  ['yarn', { 'package.json': '{"workspaces":["./packages/*/","!packages/own"]}', 'yarn.lock': '' }],
  ['pnpm', { 'pnpm-workspace.yaml': "packages:\n  - packages/*\n  - '!packages/own'\n" }],
])('%s members share one install, and a package outside the workspace has its own', async (manager, files) => {
  const found = await installsIn({ ...files, 'packages/own/package-lock.json': '' }, [
    'packages/a',
    'packages/b',
    'packages/own',
  ]);
  expect(found).toEqual([`${manager} in .`, 'npm in packages/own']);
});

function installWith(script: string) {
  const bin = createFolder({ pnpm: `#!/bin/sh\n${script}\n` });
  chmodSync(join(bin, 'pnpm'), 0o755);
  const root = createRepository({ ...NOTES, 'pnpm-lock.yaml': '' });
  return { root, ...runCli(root, ['--install'], { env: { PATH: bin + delimiter + process.env.PATH } }) };
}

test("--install runs the project's package manager on the new manifest, with its talk on stderr", () => {
  const { root, status, stdout, stderr } = installWith('echo "ran $*"; cp package.json pnpm-lock.yaml');
  expect(readFiles(root)['pnpm-lock.yaml']).toContain('@modelcontextprotocol/server');
  expect(stderr).toContain('ran install --no-frozen-lockfile');
  expect(stdout).not.toContain('pnpm install');
  expect(status).toBe(0);
});

test('a failed install is left to do', () => {
  const { status, stdout, stderr } = installWith('exit 7');
  expect(stderr).toContain('failed: it exited with 7');
  expect(stdout).toMatch(/Next: run `pnpm install`\n$/);
  expect(status).toBe(1);
});
