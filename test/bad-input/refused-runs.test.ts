import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createFolder, createRepository, NOTES, readFiles, runCli, writeFiles } from '../front-ends/projects.js';
import { expectRefusal } from './refusal.js';

test('uncommitted changes hold back only a write, until it is forced', () => {
  const root = createRepository();
  writeFiles(root, { 'src/server.ts': `${NOTES['src/server.ts']}// mine\n` });
  const before = readFiles(root);
  expectRefusal(runCli(root), /uncommitted changes:\n {2}src\/server\.ts\n/);
  expect([runCli(root, ['--dry-run']).status, readFiles(root)]).toEqual([0, before]);
  expect(runCli(root, ['--force']).status).toBe(0);
  expect(readFiles(root)['src/server.ts']).toMatch(/@modelcontextprotocol\/server.*\/\/ mine/s);
});

test('what an earlier run wrote does not hold back the next', () => {
  const root = createRepository();
  expect(runCli(root, ['--only', 'imports']).status).toBe(1);
  expect(runCli(root).status).toBe(0);
});

test('outside git, the command that the summary names undoes the run', () => {
  const root = createFolder(NOTES);
  const [, undo] = /^To undo: (.*)$/m.exec(runCli(root).stdout) ?? [];
  expect(readFiles(root)).not.toEqual(NOTES);
  spawnSync('sh', ['-c', undo], { cwd: root });
  expect(readFiles(root)).toEqual(NOTES);
});

test.each([
  [['missing'], /missing does not exist/],
  [['--dry-ran'], /unknown option '--dry-ran'/],
  [['--only', 'no-such-rule'], /no-such-rule/],
  [['--format', 'xml'], /Allowed choices/],
  [['--install', '--dry-run'], /cannot be used with/],
])('%j exits with 2 and writes nothing', (args, message) => {
  const root = createFolder(NOTES);
  const run = runCli(root, args);
  expectRefusal(run, message);
  expect([run.stdout, readFiles(root)]).toEqual(['', NOTES]);
});

test.each([
  ['is cut short', NOTES['package.json'].slice(0, -8)],
  ['has a trailing comma', NOTES['package.json'].replace('"^4.2.0"', '$&,')],
  ['has conflict markers', NOTES['package.json'].replace(/.*zod.*/, '<<<<<<< ours\n$&\n=======\n>>>>>>> theirs')],
  ['is empty', ''],
  ['is a list', '[]'],
])('a package.json that %s exits with 2 and writes nothing', (_, manifest) => {
  const files = { ...NOTES, 'package.json': manifest };
  const root = createFolder(files);
  expectRefusal(runCli(root), /package\.json is malformed: \w/);
  expect(readFiles(root)).toEqual(files);
});
