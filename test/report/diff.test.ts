import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { FileChange } from '../../src/plan/plan.js';
import { patchBase, renderDiff } from '../../src/report/diff.js';
import { hunksOf } from '../../src/report/hunks.js';
import { editedFile, newFile, planOf, replacedFile } from '../front-ends/plans.js';
import { createFolder, createRepository, git, readFiles } from '../front-ends/projects.js';

function textsOf(changes: FileChange[], side: 'before' | 'after') {
  return Object.fromEntries(changes.flatMap((it) => (it[side] === undefined ? [] : [[it.path, it[side]]])));
}

function expectRoundTrip(changes: FileChange[]) {
  const root = createFolder(textsOf(changes, 'before'));
  const diff = renderDiff(planOf({ root, changes }), root);
  git(root, ['apply'], diff);
  expect(readFiles(root)).toEqual(textsOf(changes, 'after'));
  git(root, ['apply', '-R'], diff);
  expect(readFiles(root)).toEqual(textsOf(changes, 'before'));
}

test('git applies and reverts the diff of any edits to any text', () => {
  const piece = fc.constantFrom('a', 'b', 'é', '\n', '\n', 'x\ny\nz\n', '\r\n', '\r', '\uFEFF', '-- ', '\\ ', '\t');
  const text = (maxLength: number) => fc.array(piece, { maxLength, size: 'max' }).map((pieces) => pieces.join(''));
  const steps = fc.array(fc.tuple(text(14), text(3), text(3)), { minLength: 1, maxLength: 5 });
  const changes = fc.sample(fc.tuple(steps, text(4)), { seed: 7, numRuns: 1500 }).map(([parts, tail], index) => {
    let before = '';
    const edits = parts.map(([kept, removed, added]) => {
      before += kept + removed;
      return { start: before.length - removed.length, end: before.length, text: added };
    });
    return editedFile(`${index}.ts`, before + tail, edits);
  });
  expectRoundTrip(changes.filter(({ before, after }) => before !== after));
});

test('git applies the diff whatever the files are called, and creates new ones', () => {
  const names = ['a b.ts', 'größe/日本.ts', 'q"uote.ts', 'tab\t.ts', 'line\nbreak .ts', 'back\\slash.ts', '-x b/y.ts'];
  expectRoundTrip([
    ...names.map((name) => replacedFile(name, 'old\n', 'new\n')),
    ...names.map((name) => newFile(`new/${name}`, 'one\r\ntwo')),
  ]);
});

test('neighbouring lines form one block, and lines that an edit keeps are context', () => {
  const edits = [
    { start: 0, end: 1, text: 'A' },
    { start: 2, end: 7, text: 'B\nc\nD' },
  ];
  expect(hunksOf(editedFile('f', 'a\nb\nc\nd\n', edits))).toBe('@@ -1,4 +1,4 @@\n-a\n-b\n+A\n+B\n c\n-d\n+D\n');
});

test('paths start at the top of the repository, from which git reads them in any folder', () => {
  const top = createRepository({ 'apps/notes/a.ts': 'old\n' });
  const plan = planOf({ root: join(top, 'apps/notes'), changes: [replacedFile('a.ts', 'old\n', 'new\n')] });
  git(plan.root, ['apply'], renderDiff(plan, patchBase(plan, plan.root)));
  expect(readFiles(top)).toEqual({ 'apps/notes/a.ts': 'new\n' });
});
