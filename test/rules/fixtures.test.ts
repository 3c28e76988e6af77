import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FIXTURES, fixturesOf } from '../../scripts/fixtures.js';
import { commentsOf, install, migrate, rules, writeFiles } from './migrate.js';

const SOURCE = /\.[cm]?[jt]sx?$/;
const fixtures = rules.flatMap(({ id }) => fixturesOf(id));
const optionsOf = ({ rule, options }) => ({
  stateless: rule === 'stateless',
  typecheck: existsSync(`transforms/repairs/${rule}.ts`),
  ...options,
});
const results = new Map(fixtures.map((fixture) => [fixture, migrate(fixture.files, optionsOf(fixture))]));

test('each rule has fixtures, and each folder of fixtures has its rule', () => {
  expect(readdirSync(FIXTURES).sort()).toEqual(rules.map(({ id }) => id).sort());
});

describe.each(fixtures.map((fixture) => [`${fixture.rule}/${fixture.name}`, fixture]))('%s', (_, fixture) => {
  const { plan, after } = results.get(fixture);

  test('gives the expected files and report', async () => {
    for (const [path, text] of Object.entries(after)) {
      const output = fixture.outputOf(path);
      if (output && (text !== fixture.files[path] || existsSync(output)))
        await expect(text).toMatchFileSnapshot(output);
    }
    const report = plan.findings
      .filter(({ status }) => status !== 'fixed')
      .map(
        ({ path, positionAfter, status, message }) =>
          `${path}:${positionAfter.line}:${positionAfter.column} ${status}: ${message}\n`,
      );
    if (report.length > 0 || existsSync(fixture.reportPath))
      await expect(report.join('')).toMatchFileSnapshot(fixture.reportPath);
    if (fixture.name.startsWith('basic')) expect(plan.findings.map(({ rule }) => rule)).toContain(fixture.rule);
  });

  test('keeps every comment', () => {
    for (const { before = '', after: text } of plan.changes.filter(
      ({ path, deleted }) => SOURCE.test(path) && !deleted,
    )) {
      const prose = commentsOf(before).filter(
        (comment) => !/@(type|param|import|mcp-codemod|ts-expect-error)|modelcontextprotocol/.test(comment),
      );
      expect(commentsOf(text)).toEqual(expect.arrayContaining(prose));
    }
  });

  test('changes nothing the second time', () => {
    expect(migrate(after, optionsOf(fixture)).plan.changes).toEqual([]);
  });

  test('gives the same with CRLF and a byte order mark', () => {
    const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const files = Object.fromEntries(Object.entries(fixture.files).map(([path, text]) => [path, saved(text)]));
    const other = migrate(files, optionsOf(fixture)).after;
    for (const path of Object.keys(files).filter((it) => it in after)) expect(other[path]).toBe(saved(after[path]));
  });
});

/** Not one that is half migrated, nor one for older releases than those installed here. */
const compilesOnV1 = ({ rule, files }) =>
  rule !== 'dependency-upgrades' &&
  !/sdk": "\D?(0\.|1\.(1?\d|2[0-4])\.)/.test(files['package.json']) &&
  !/from '@modelcontextprotocol\/(server|client)/.test(Object.values(files).join());

/** The errors of the fixtures on one major of zod, as they are before or after the run. */
function errorsOf(side, major, compiler, options) {
  // Below node_modules, so that the packages resolve and no tool takes these files for ours.
  mkdirSync('node_modules/.cache', { recursive: true });
  const root = resolve(mkdtempSync('node_modules/.cache/fixtures-'));
  try {
    const files = [...results].flatMap(([fixture, { plan, after }]) => {
      const texts = side === 'before' ? fixture.files : after;
      if (/"zod": "\D?3/.test(texts['package.json']) !== (major === 3)) return [];
      // What stays on v1 is as sound as it was.
      if (side === 'before' ? !compilesOnV1(fixture) : plan.changes.length === 0) return [];
      writeFiles(join(root, fixture.rule, fixture.name), texts);
      const paths = Object.keys(texts).filter((path) => /\.[cm]?ts$/.test(path) && !/config/.test(path));
      return paths.map((path) => join(fixture.rule, fixture.name, path));
    });
    const paths = major === 3 ? { zod: [resolve('node_modules/zod/v3/index.d.cts')] } : {};
    const strict = { strict: true, verbatimModuleSyntax: true, skipLibCheck: true, noEmit: true };
    const compilerOptions = { ...strict, module: 'nodenext', target: 'es2022', types: ['node'], paths, ...options };
    writeFiles(root, { 'tsconfig.json': JSON.stringify({ compilerOptions, files }) });
    expect(files.length).toBeGreaterThan(0);
    const { status, stdout } = spawnSync(process.execPath, [resolve('node_modules', compiler, 'bin/tsc')], {
      cwd: root,
      encoding: 'utf8',
      timeout: 100_000,
    });
    return status === 0
      ? []
      : stdout
          .split('\n')
          .filter((line) => !line.startsWith(' '))
          .map((line) => line.slice(0, 300));
  } finally {
    rmSync(root, { recursive: true });
  }
}

test.each([3, 4])('the inputs on zod %i compile against the real v1', (major) => {
  expect(errorsOf('before', major, 'typescript7')).toEqual([]);
});

// With the compiler that most projects have, which is not the one that checked the plan.
test.each([3, 4])('the outputs on zod %i compile against the real v2 packages', (major) => {
  expect(errorsOf('after', major, 'typescript', { noUnusedLocals: true })).toEqual([]);
});

test('each JavaScript output loads, where its input did', () => {
  const root = mkdtempSync(join(tmpdir(), 'mcp-migrate-loads-'));
  try {
    const pairs = [...results].flatMap(([{ rule, name, files }, { plan, after }]) => {
      const paths = plan.changes.filter(({ path, deleted }) => /\.[cm]?js$/.test(path) && path in files && !deleted);
      const folders = Object.entries(paths.length > 0 ? { before: files, after } : {}).map(([side, texts]) => {
        const folder = join(root, rule, name, side);
        writeFiles(folder, texts);
        install(folder);
        return folder;
      });
      return paths.map(({ path }) => folders.map((folder) => join(folder, path)));
    });
    // Nothing may listen, and a file that waits for input has loaded.
    const script = `import { Server } from 'node:net';
      Server.prototype.listen = function () { return this; };
      const load = (path) => Promise.race([import(path), new Promise((done) => setTimeout(done, 2000))]).then(() => '', String);
      const results = [];
      for (const [before, after] of ${JSON.stringify(pairs)}) if (!(await load(before))) results.push([after, await load(after)]);
      (await import('node:fs')).writeFileSync('results.json', JSON.stringify(results));
      process.exit(0);`;
    writeFiles(root, { 'load.mjs': script });
    execFileSync(process.execPath, ['load.mjs'], { cwd: root, stdio: 'ignore', timeout: 100_000 });
    const loaded = JSON.parse(readFileSync(join(root, 'results.json'), 'utf8'));
    expect(loaded.length).toBeGreaterThan(pairs.length / 2);
    expect(loaded.filter(([, error]) => error)).toEqual([]);
  } finally {
    rmSync(root, { recursive: true });
  }
});
