import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { FIXTURES, fixturesOf } from '../../scripts/fixtures.js';
import { commentsOf, migrate, rules, writeFiles } from './migrate.js';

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
    for (const { before = '', after: text } of plan.changes.filter(({ path }) => SOURCE.test(path))) {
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
    for (const path of Object.keys(files)) expect(other[path]).toBe(saved(after[path]));
  });
});

test.each([3, 4])('the outputs on zod %i compile against the real v2 packages', { timeout: 600_000 }, (major) => {
  // Below node_modules, so that the packages resolve and no tool takes these files for ours.
  mkdirSync('node_modules/.cache', { recursive: true });
  const root = resolve(mkdtempSync('node_modules/.cache/fixtures-'));
  try {
    const roots = [...results].flatMap(([{ rule, name }, { after }]) => {
      if (/"zod": "\D?3/.test(after['package.json']) !== (major === 3)) return [];
      writeFiles(join(root, rule, name), after);
      return Object.keys(after).flatMap((path) =>
        /\.[cm]?ts$/.test(path) && !/config/.test(path) ? join(root, rule, name, path) : [],
      );
    });
    const program = ts.createProgram(roots, {
      strict: true,
      noUnusedLocals: true,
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
