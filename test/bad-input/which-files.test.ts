import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  createFolder,
  createRepository,
  type Files,
  migrated,
  NOTES,
  readFiles,
  runCli,
} from '../front-ends/projects.js';
import { expectRefusal } from './refusal.js';

const USES_SDK = NOTES['src/server.ts'];

function renamed(files: Files, rename: (path: string) => string): Files {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [rename(path), text]));
}

function read(root: string, path: string) {
  return readFileSync(join(root, path), 'utf8');
}

describe('links', () => {
  test('loops, dead links and a named pipe do not hang the run', () => {
    const root = createFolder(NOTES);
    symlinkSync('..', join(root, 'src/up'));
    symlinkSync('self.ts', join(root, 'src/self.ts'));
    symlinkSync('gone.ts', join(root, 'src/dead.ts'));
    execFileSync('mkfifo', [join(root, 'src/pipe.ts')]);
    expect(runCli(root)).toMatchObject({ status: 0, stderr: '' });
    expect(read(root, 'src/search.ts')).toBe(migrated()['src/search.ts']);
  });

  test('a link to a file of the project stays a link, and the file is migrated once', () => {
    const root = createFolder(NOTES);
    symlinkSync('server.ts', join(root, 'src/alias.ts'));
    expect(runCli(root).status).toBe(0);
    expect(lstatSync(join(root, 'src/alias.ts')).isSymbolicLink()).toBe(true);
    expect(read(root, 'src/alias.ts')).toBe(migrated()['src/server.ts']);
  });

  test('nothing is written through a link to a folder outside', () => {
    const [root, outside] = [createFolder(NOTES), createFolder({ 'shared.ts': USES_SDK })];
    symlinkSync(outside, join(root, 'src/linked'));
    expect(runCli(root).status).toBe(0);
    expect(readFiles(outside)).toEqual({ 'shared.ts': USES_SDK });
  });

  test('a linked file outside that uses v1 is named and left, and v1 stays declared', () => {
    const [root, outside] = [createFolder(NOTES), createFolder({ 'shared.ts': USES_SDK })];
    symlinkSync(join(outside, 'shared.ts'), join(root, 'src/shared.ts'));
    expect(runCli(root)).toMatchObject({ status: 1, stdout: expect.stringContaining('src/shared.ts:1:') });
    expect(readFiles(outside)).toEqual({ 'shared.ts': USES_SDK });
    expect(read(root, 'package.json')).toContain('"@modelcontextprotocol/sdk"');
  });

  test('a manifest that is a link to the outside stops the run', () => {
    const [root, outside] = [createFolder(NOTES), createFolder()];
    renameSync(join(root, 'package.json'), join(outside, 'package.json'));
    symlinkSync(join(outside, 'package.json'), join(root, 'package.json'));
    expectRefusal(runCli(root), /package\.json leads outside the project/);
    expect([read(root, 'package.json'), read(root, 'src/server.ts')]).toEqual([NOTES['package.json'], USES_SDK]);
  });
});

describe.each([
  ['in a repository', createRepository],
  ['outside git', createFolder],
])('%s, ignore rules decide, not names', (_, create) => {
  test('ignored files are left, and do not keep v1', () => {
    const ignored = { '.gitignore': 'out/\n*.gen.ts\n', 'out/server.js': USES_SDK, 'src/a.gen.ts': USES_SDK };
    const root = create({ ...NOTES, ...ignored });
    expect(runCli(root).status).toBe(0);
    expect(readFiles(root)).toEqual({ ...migrated(), ...ignored });
  });

  test.each(['build', 'dist'])('sources in a folder named %s are migrated', (name) => {
    const rename = (path: string) => path.replace(/^src/, name);
    const root = create(renamed(NOTES, rename));
    expect(runCli(root).status).toBe(0);
    expect(readFiles(root)).toEqual(renamed(migrated(), rename));
  });

  test('a project below folders named build and dist is migrated, though it ignores its own', () => {
    const files = { ...NOTES, '.gitignore': 'build\ndist\n' };
    const root = join(create(renamed(files, (path) => `build/dist/app/${path}`)), 'build/dist/app');
    expect(runCli(root, [root]).status).toBe(0);
    expect(readFiles(root)).toEqual(migrated(files));
  });
});

test('v1 that is still imported outside the target is named, and stays declared', () => {
  const root = createRepository({ ...NOTES, 'scripts/smoke.ts': USES_SDK });
  expect(runCli(root, ['src'])).toMatchObject({ status: 1, stdout: expect.stringContaining('scripts/smoke.ts:1:') });
  expect(read(root, 'scripts/smoke.ts')).toBe(USES_SDK);
  expect(read(root, 'package.json')).toMatch(/"@modelcontextprotocol\/sdk".*"@modelcontextprotocol\/server"/s);
  expect(runCli(root).status).toBe(0);
  expect(read(root, 'package.json')).toBe(migrated()['package.json']);
});
