import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  BIN,
  createRepository,
  ENV,
  type Files,
  git,
  migrated,
  NOTES,
  NOTES_ON_ZOD_3,
  readFiles,
  runCli,
  writeFiles,
} from '../front-ends/projects.js';
import { expectRefusal } from './refusal.js';

const FLAGS = ['--zod', 'keep'];
const PRELOAD = `--require "${fileURLToPath(new URL('fault.cjs', import.meta.url))}"`;
let expected: Files;

beforeAll(() => {
  expected = migrated(NOTES_ON_ZOD_3, FLAGS);
});

function runWithFault(fault: string, root = createRepository(NOTES_ON_ZOD_3)) {
  return { root, ...runCli(root, FLAGS, { env: { FAULT: fault, NODE_OPTIONS: PRELOAD } }) };
}

describe('all or nothing', () => {
  test('a read-only file', () => {
    const root = createRepository();
    chmodSync(join(root, 'src/server.ts'), 0o444);
    expectRefusal(runCli(root), /src\/server\.ts: the file is read-only/);
    expect(readFiles(root)).toEqual(NOTES);
  });

  test('no room for any write', () => {
    const root = createRepository();
    const command = ['-c', 'ulimit -f 1; exec "$@"', 'sh', process.execPath, BIN];
    expectRefusal(spawnSync('sh', command, { cwd: root, env: ENV, encoding: 'utf8' }), /Cannot write .*too large/);
    expect(readFiles(root)).toEqual(NOTES);
  });

  test.each(['writeFileSync 4 ENOSPC', 'renameSync 4 ENOSPC'])('a disk that fills up at %s', (fault) => {
    const run = runWithFault(fault);
    expectRefusal(run, /Cannot write src\/.*: no space left on device\. Nothing was changed/);
    expect(readFiles(run.root)).toEqual(NOTES_ON_ZOD_3);
  });

  test('a file that changed after it was read keeps that change', () => {
    const run = runWithFault('renameSync 1 edit');
    expectRefusal(run, /package\.json: the file changed after it was read/);
    expect(readFiles(run.root)).toEqual({ ...NOTES_ON_ZOD_3, 'package.json': `${NOTES_ON_ZOD_3['package.json']}\n` });
  });

  test('Ctrl-C before the first file is replaced changes nothing', () => {
    const run = runWithFault('writeFileSync 3 SIGINT');
    expectRefusal(run, /Interrupted\. Nothing was changed/);
    expect(readFiles(run.root)).toEqual(NOTES_ON_ZOD_3);
  });

  test('Ctrl-C after that lets the write finish', () => {
    expect(readFiles(runWithFault('renameSync 2 SIGINT').root)).toEqual(expected);
  });
});

describe('SIGKILL', () => {
  test.each(['writeFileSync', 'renameSync', 'rmSync'])(
    'before each %s leaves whole files; a rerun finishes',
    (name) => {
      let nth = 1;
      for (; ; nth++) {
        const { root, signal } = runWithFault(`${name} ${nth} SIGKILL`);
        if (!signal) break;
        const found = readFiles(root);
        const paths = Object.keys(expected);
        for (const path of paths) expect([NOTES_ON_ZOD_3[path], expected[path]]).toContain(found[path]);
        if (found['package.json'] === expected['package.json']) expect(found).toMatchObject(expected);
        expect(runCli(root, FLAGS).status).toBe(0);
        expect(readFiles(root)).toEqual(expected);
      }
      expect(nth).toBeGreaterThan(1);
    },
  );

  test('during the recovery, or with half a journal, is survived too', () => {
    const { root } = runWithFault('renameSync 5 SIGKILL');
    expect(runWithFault('renameSync 2 SIGKILL', root).signal).toBe('SIGKILL');
    expect(runCli(root, FLAGS).status).toBe(0);
    expect(readFiles(root)).toEqual(expected);

    const other = createRepository({ ...NOTES_ON_ZOD_3, '.mcp-migrate-journal': '{"pid":1,"entr' });
    expect(runCli(other, FLAGS).status).toBe(0);
    expect(readFiles(other)).toEqual(expected);
  });

  test('then committing the half-written project does not stop the next run', () => {
    const { root } = runWithFault('renameSync 4 SIGKILL');
    git(root, ['commit', '-qam', 'Half']);
    expect(runCli(root, FLAGS).status).toBe(0);
    expect(readFiles(root)).toEqual(expected);
  });

  test('then editing a file loses no edit, and a dry run refuses to guess', () => {
    const { root } = runWithFault('renameSync 3 SIGKILL');
    expectRefusal(runCli(root, ['--dry-run']), /earlier run was stopped/);
    writeFiles(root, { 'src/server.ts': `${NOTES['src/server.ts']}// mine\n` });
    expect(runCli(root, [...FLAGS, '--force']).status).toBe(0);
    expect(readFiles(root)).toEqual({ ...expected, 'src/server.ts': `${expected['src/server.ts']}// mine\n` });
  });
});
