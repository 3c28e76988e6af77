import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  createFolder,
  ENV,
  LOOK_ALIKE,
  migrated,
  migratedSources,
  NOTES,
  NOTES_ON_ZOD_3,
  REPOSITORY,
  readFiles,
  runCli,
  writeFiles,
} from '../front-ends/projects.js';
import { ALL_RULES, runJscodeshift } from './runner.js';

const require = createRequire(import.meta.url);

test('several workers migrate the sources and report the manifest, which the command then finishes', () => {
  const root = createFolder(NOTES);
  const { status, stdout } = runJscodeshift(root, ['--cpus', '3']);
  expect(stdout).toMatch(/Spawning 3 workers.*package\.json must change too/s);
  expect([status, readFiles(root)]).toEqual([0, migratedSources()]);
  expect(runCli(root).status).toBe(0);
  expect(readFiles(root)).toEqual(migrated());
});

test('--dry writes nothing', () => {
  const root = createFolder(NOTES);
  expect(runJscodeshift(root, ['--dry', '--print', '--run-in-band']).stdout).toMatch(/registerTool.*4 ok/s);
  expect(readFiles(root)).toEqual(NOTES);
});

test('a file whose edits need a new file is reported and left', () => {
  const root = createFolder(NOTES_ON_ZOD_3);
  expect(runJscodeshift(root, ['--zod=keep', '--run-in-band']).stdout).toMatch(
    /search\.ts is left as it is: .*new file/,
  );
  expect(readFiles(root)['src/search.ts']).toBe(NOTES['src/search.ts']);
});

/** One worker's whole life, as a child of this process. */
function work(root: string, path: string) {
  const script = `const fs = require('node:fs'), [, transform, path] = process.argv; process.send = () => {};
    fs.writeFileSync(path, require(transform)({ path, source: fs.readFileSync(path, 'utf8') }));`;
  expect(spawnSync(process.execPath, ['-e', script, ALL_RULES, path], { cwd: root, env: ENV }).status).toBe(0);
}

test('a worker that starts after others have written gets the plan of the untouched project', () => {
  const root = createFolder(NOTES);
  for (const path of ['src/server.ts', 'src/index.ts', 'src/take note.ts', 'src/search.ts']) work(root, path);
  expect(readFiles(root)).toEqual(migratedSources());
});

test('the plan of an earlier run is not used once the project has been edited', () => {
  const root = createFolder(NOTES);
  work(root, 'src/plain.ts');
  writeFiles(root, LOOK_ALIKE);
  work(root, 'src/search.ts');
  expect(readFiles(root)['src/search.ts']).toBe(NOTES['src/search.ts']);
});

test('each rule has an entry, which applies that rule as --only does', () => {
  const root = createFolder(NOTES);
  const ids = runCli(root, ['rules']).stdout.match(/^\S+/gm);
  expect(readdirSync(join(REPOSITORY, 'jscodeshift')).sort()).toEqual([...ids, 'all'].map((id) => `${id}.cjs`).sort());

  const { findings } = JSON.parse(runCli(root, ['--dry-run', '--format', 'json']).stdout);
  const { rule } = findings.find(({ path }) => path === 'src/search.ts');
  const input = `${NOTES['src/search.ts']}// not on disk\n`;
  const transform = require(join(REPOSITORY, `jscodeshift/${rule}.cjs`));
  const { applyTransform } = require('jscodeshift/dist/testUtils');
  const output = applyTransform(transform, {}, { path: join(root, 'src/search.ts'), source: input });
  expect(output).toContain('registerTool');
  expect(output).toBe(runCli(root, ['--only', rule, '--stdin-filepath', 'src/search.ts'], { input }).stdout.trim());
});
