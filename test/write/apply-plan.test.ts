import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyPlan } from '../../src/write/apply-plan.js';
import { recoverProject } from '../../src/write/journal.js';
import { newFile, planOf, replacedFile } from '../front-ends/plans.js';
import { commitAll, createFolder, createRepository, ENV, git, readFiles, writeFiles } from '../front-ends/projects.js';

process.env.TMPDIR = ENV.TMPDIR;

function change(root: string, path = 'a.ts', before = 'old\n', after = 'new\n') {
  return planOf({ root, changes: [replacedFile(path, before, after)] });
}

describe('uncommitted changes', () => {
  test.each(['edited', 'staged', 'untracked'])(
    'in a file that is %s hold back the write until forced',
    async (state) => {
      const root = createRepository(state === 'untracked' ? { 'b.ts': '' } : { 'ä b/a.ts': 'first\n' });
      writeFiles(root, { 'ä b/a.ts': 'old\n' });
      if (state === 'staged') git(root, ['add', '-A']);
      await expect(applyPlan(change(root, 'ä b/a.ts'))).rejects.toThrow(
        /uncommitted changes:\n {2}ä b\/a\.ts\n.*--force/,
      );
      expect(readFiles(root)['ä b/a.ts']).toBe('old\n');

      const { undoPatch } = await applyPlan(change(root, 'ä b/a.ts'), { force: true });
      expect(readFiles(root)['ä b/a.ts']).toBe('new\n');
      git(undoPatch.base, ['apply', '-R', undoPatch.path]);
      expect(readFiles(root)['ä b/a.ts']).toBe('old\n');
    },
  );

  test('in other files do not, and git is then the undo', async () => {
    const root = createRepository({ 'a.ts': 'old\n' });
    writeFiles(root, { 'b.ts': 'mine\n' });
    expect(await applyPlan(change(root))).toEqual({ written: ['a.ts'] });
  });

  test('that we wrote ourselves do not, in a linked work tree too, until someone edits them', async () => {
    const root = join(createFolder(), 'tree');
    git(createRepository({ 'a.ts': 'old\n' }), ['worktree', 'add', '-q', root]);
    await applyPlan(change(root));
    await applyPlan(change(root, 'a.ts', 'new\n', 'newer\n'));
    writeFiles(root, { 'a.ts': 'mine\n' });
    await expect(applyPlan(change(root, 'a.ts', 'mine\n'))).rejects.toThrow('uncommitted');
  });

  test('are seen below the top of a repository, and inside a nested one', async () => {
    const top = createRepository({ 'app/a.ts': 'first\n', '.gitignore': 'vendor\n' });
    writeFiles(top, { 'app/a.ts': 'old\n', 'vendor/a.ts': 'first\n' });
    writeFiles(commitAll(join(top, 'vendor')), { 'a.ts': 'old\n' });
    await expect(applyPlan(change(join(top, 'app')))).rejects.toThrow('uncommitted');
    await expect(applyPlan(change(top, 'vendor/a.ts'))).rejects.toThrow('uncommitted');
  });
});

describe('the undo patch', () => {
  test('outside git restores every byte, and removes new files', async () => {
    const files = { 'a.ts': '\uFEFFold\r\nend' };
    const root = createFolder(files);
    const changes = [newFile('lib/new.ts', 'x\n'), replacedFile('a.ts', files['a.ts'], '\uFEFFnew\r\nend')];
    const { undoPatch } = await applyPlan(planOf({ root, changes }));
    expect(readFiles(root)).toEqual({ 'a.ts': '\uFEFFnew\r\nend', 'lib/new.ts': 'x\n' });
    git(root, ['apply', '-R', undoPatch.path]);
    expect(readFiles(root)).toEqual(files);
  });

  test('is saved for a file that git ignores or assumes unchanged', async () => {
    const root = createRepository({ '.gitignore': 'out\n', 'out/a.ts': 'old\n', 'a.ts': 'first\n' });
    git(root, ['update-index', '--assume-unchanged', 'a.ts']);
    writeFiles(root, { 'a.ts': 'old\n' });
    for (const plan of [change(join(root, 'out')), change(root)]) {
      const { undoPatch } = await applyPlan(plan);
      git(undoPatch.base, ['apply', '-R', undoPatch.path]);
      expect(readFiles(plan.root)['a.ts']).toBe('old\n');
    }
  });
});

test.each([0o755, 0o600, 0o666])('a file keeps mode %i', async (mode) => {
  const root = createFolder({ 'a.ts': 'old\n' });
  chmodSync(join(root, 'a.ts'), mode);
  await applyPlan(change(root));
  expect(statSync(join(root, 'a.ts')).mode & 0o7777).toBe(mode);
});

test('a new file never replaces one that has appeared, and a failed write leaves no folder behind', async () => {
  const root = createFolder({ 'a.ts': 'mine\n' });
  const changes = [newFile('deep/er/one.ts', '1'), newFile('deep/er/two.ts', '2'), newFile('a.ts', 'ours\n')];
  await expect(applyPlan(planOf({ root, changes }))).rejects.toThrow('a.ts: the file changed after it was read');
  expect(readdirSync(root)).toEqual(['a.ts']);
  expect(readFiles(root)).toEqual({ 'a.ts': 'mine\n' });
});

test('nothing is written outside the project, through a link, a path or a journal', async () => {
  const outside = createFolder({ 'a.ts': 'old\n' });
  const root = createFolder();
  symlinkSync(outside, join(root, 'folder'));
  symlinkSync(join(outside, 'a.ts'), join(root, 'a.ts'));
  for (const path of ['a.ts', 'folder/a.ts', '../a.ts', '.git/config']) {
    await expect(applyPlan(change(root, path))).rejects.toThrow('outside the project');
  }
  await expect(applyPlan(planOf({ root, changes: [newFile('folder/new/b.ts', '')] }))).rejects.toThrow('outside');

  const entries = [{ path: 'folder/a.ts', before: 'planted', after: 'old\n' }];
  writeFiles(root, { '.mcp-migrate-journal': JSON.stringify({ pid: 0, entries }) });
  await expect(recoverProject(root)).rejects.toThrow('outside the project');
  rmSync(join(root, '.mcp-migrate-journal'));
  expect(readFiles(outside)).toEqual({ 'a.ts': 'old\n' });
  expect(existsSync(join(outside, 'new'))).toBe(false);
});
