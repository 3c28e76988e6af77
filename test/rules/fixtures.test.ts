import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import ts from 'typescript';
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

/** An input that shows damage or a fault, or that is for an older release than the one installed here, says so. */
const compilesOnV1 = ({ files, options }) =>
  !options.isBroken && !/sdk": "\D?(0\.|1\.(1?\d|2[0-4])\.)/.test(files['package.json']);

test.each([
  ['inputs', 3],
  ['inputs', 4],
  ['outputs', 3],
  ['outputs', 4],
])('the %s on zod %i compile against the real packages', { timeout: 600_000 }, (side, major) => {
  // Below node_modules, so that the packages resolve and no tool takes these files for ours.
  mkdirSync('node_modules/.cache', { recursive: true });
  const root = resolve(mkdtempSync('node_modules/.cache/fixtures-'));
  try {
    const roots = [...results].flatMap(([fixture, result]) => {
      const { rule, name, files } = fixture;
      const after = side === 'inputs' ? files : result.after;
      // What stays on v1 is as sound as it was.
      if (!compilesOnV1(fixture) && (side === 'inputs' || result.plan.changes.length === 0)) return [];
      if (/"zod": "\D?3/.test(after['package.json']) !== (major === 3)) return [];
      writeFiles(join(root, rule, name), after);
      return Object.keys(after).flatMap((path) =>
        /\.[cm]?ts$/.test(path) && !/config/.test(path) ? join(root, rule, name, path) : [],
      );
    });
    const program = ts.createProgram(roots, {
      strict: true,
      noUnusedLocals: side === 'outputs',
      verbatimModuleSyntax: true,
      skipLibCheck: true,
      module: ts.ModuleKind.NodeNext,
      target: ts.ScriptTarget.ES2022,
      types: ['node'],
      paths: major === 3 ? { zod: [resolve('node_modules/zod/v3/index.d.ts')] } : {},
    });
    const errors = roots.flatMap((path) => {
      const file = program.getSourceFile(path);
      return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
        ({ start, messageText }) => {
          const line = file.getLineAndCharacterOfPosition(start).line + 1;
          return `${relative(root, path)}:${line} ${ts.flattenDiagnosticMessageText(messageText, ' ').slice(0, 300)}`;
        },
      );
    });
    expect(roots.length).toBeGreaterThan(0);
    expect(errors).toEqual([]);
  } finally {
    rmSync(root, { recursive: true });
  }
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
    execFileSync(process.execPath, ['load.mjs'], { cwd: root, stdio: 'ignore' });
    const loaded = JSON.parse(readFileSync(join(root, 'results.json'), 'utf8'));
    expect(loaded.length).toBeGreaterThan(pairs.length / 2);
    expect(loaded.filter(([, error]) => error)).toEqual([]);
  } finally {
    rmSync(root, { recursive: true });
  }
});
