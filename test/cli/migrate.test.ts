import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  BIN,
  createFolder,
  createRepository,
  ENV,
  git,
  migrated,
  NOTES,
  NOTES_ON_ZOD_3,
  readFiles,
  runCli,
  WEBSOCKET,
} from '../front-ends/projects.js';

test('migrates in place, ends with the install, and then has nothing to do', () => {
  const root = createRepository({ ...NOTES, 'yarn.lock': '' });
  expect(runCli(root, ['--check'])).toMatchObject({ status: 1, stdout: expect.stringContaining('  src/search.ts\n') });
  expect(git(root, ['status', '--porcelain'])).toBe('');
  expect(runCli(root, ['src'])).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(/`yarn install`\n$/),
  });
  expect(JSON.stringify(readFiles(root))).not.toContain('@modelcontextprotocol/sdk');
  expect(runCli(root, ['--check'])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Nothing to migrate/) });
});

test('from a subfolder, the command that the dry run names gives the real result, new file included', () => {
  const root = createRepository(NOTES_ON_ZOD_3);
  const cwd = join(root, 'src');
  const { status, stdout, stderr } = runCli(cwd, ['--dry-run', '--zod', 'keep']);
  expect([status, readFiles(root)]).toEqual([0, NOTES_ON_ZOD_3]);
  expect(stdout).toContain('new file mode');
  expect(stderr).toContain('`git -C .. apply`');
  git(cwd, ['-C', '..', 'apply'], stdout);
  expect(readFiles(root)).toEqual(migrated(NOTES_ON_ZOD_3, ['--zod', 'keep']));
});

test('what is left gives exit code 1 and its place', () => {
  const { status, stdout } = runCli(createRepository({ ...NOTES, 'src/socket.ts': WEBSOCKET }));
  expect(stdout).toMatch(/src\/socket\.ts:\d+:\d+/);
  expect(status).toBe(1);
});

test('--ignore and --skip leave code alone, and say that it is left', () => {
  const root = createRepository();
  const report = (...args: string[]) => JSON.parse(runCli(root, ['--dry-run', '--format', 'json', ...args]).stdout);
  const { rule } = report().findings.find(({ path }) => path === 'src/search.ts');
  expect(runCli(root, ['rules']).stdout).toMatch(new RegExp(`^${rule} +\\S`, 'm'));
  const skipped = report('--skip', rule);
  expect(skipped.findings).toContainEqual(expect.objectContaining({ rule, status: 'todo' }));
  const ignored = report('--ignore', 'index.ts');
  expect(ignored.changes.map(({ path }) => path)).not.toContain('src/index.ts');
  expect([skipped.exitCode, ignored.exitCode]).toEqual([1, 1]);
});

test('--help loads no other bundle', () => {
  const probe = "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')))";
  const preload = join(createFolder({ 'probe.cjs': probe }), 'probe.cjs');
  const { status, stderr } = spawnSync(process.execPath, ['-r', preload, BIN, '--help'], {
    encoding: 'utf8',
    env: ENV,
  });
  expect([status, stderr.match(/dist\/.*/g)]).toEqual([0, ['dist/cli.cjs']]);
});

describe('--stdin-filepath', () => {
  test('migrates the text that it is given, with the project around it, and writes nothing', () => {
    const root = createFolder(NOTES);
    const run = runCli(root, ['--stdin-filepath', 'src/new/../unsaved.ts'], { input: NOTES['src/search.ts'] });
    expect(run).toMatchObject({ status: 0, stdout: migrated()['src/search.ts'] });
    expect(run.stderr).toContain('package.json must change too');
    expect(readFiles(root)).toEqual(NOTES);
  });

  test('hands back a file whose edits need a new file, and any file when it cannot run', () => {
    const input = NOTES['src/search.ts'];
    const args = ['--zod', 'keep', '--stdin-filepath', 'src/search.ts'];
    const run = runCli(createFolder(NOTES_ON_ZOD_3), args, { input });
    expect(run).toMatchObject({ status: 1, stdout: input, stderr: expect.stringContaining('needs a new file') });
    expect(runCli(createFolder({ ...NOTES, 'package.json': '{' }), args, { input })).toMatchObject({
      status: 2,
      stdout: input,
    });
  });
});
