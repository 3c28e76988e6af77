import { createRequire } from 'node:module';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { renderGithub } from '../../src/report/github.js';
import { renderJson } from '../../src/report/json.js';
import { COMMENT_LIMIT, renderMarkdown, SUMMARY_LIMIT } from '../../src/report/markdown.js';
import { renderSarif } from '../../src/report/sarif.js';
import { editedFile, finding, newFile, outcomeOf, replacedFile } from '../front-ends/plans.js';

const ODD_NAME = 'a`b</summary>,::%\n# c.ts';
const ODD_TEXT = '<img src=x> [a](b) *c* @team #12 http://localhost/x ``` `code`\n::error::no';
const odd = {
  changes: [replacedFile(ODD_NAME, '```\n', '````\r</details>\x1b[2J\n')],
  findings: [finding({ path: ODD_NAME, message: ODD_TEXT, advice: ODD_TEXT })],
};

describe('markdown', () => {
  const toHtml = (markdown: string) => new MarkdownIt({ html: true, linkify: true }).render(markdown);

  test('gives the verdict, what is left, then folded diffs', () => {
    const markdown = renderMarkdown(
      outcomeOf({ changes: [replacedFile('a.ts', 'x\n', 'y\n')], findings: [finding()] }),
    );
    expect(markdown).toMatch(/Would migrate 1 file.*Left to do.*`a\.ts:3:5`.*<details>.*```diff\n@@.*\n-x\n\+y\n```/s);
  });

  test('keeps names and source text as text', () => {
    const html = toHtml(renderMarkdown(outcomeOf(odd)));
    const tags = [...html.matchAll(/<(\w+)/g)].map((match) => match[1]);
    expect(new Set(tags)).toEqual(
      new Set(['h2', 'h3', 'p', 'strong', 'ul', 'li', 'code', 'pre', 'details', 'summary']),
    );
    expect(html.match(/<\/(details|summary)>/g)).toHaveLength(2);
    expect(html).toContain('<code>@team</code> <code>#12</code>');
    expect(html).not.toContain('\x1b');
  });

  test.each([COMMENT_LIMIT, SUMMARY_LIMIT])('cuts itself to %i bytes, between blocks, and says so', (limit) => {
    const many = Array.from({ length: 900 }, (_, index) => newFile(`${index}.ts`, '日本語\n'.repeat(200)));
    const changes = [newFile('huge.ts', 'x'.repeat(limit)), ...many];
    const markdown = renderMarkdown(outcomeOf({ changes, findings: [finding()] }), limit);
    const shown = markdown.match(/<\/details>/g)?.length ?? 0;
    expect(Buffer.byteLength(markdown)).toBeLessThan(limit);
    expect(Buffer.byteLength(markdown)).toBeGreaterThan(limit * 0.9);
    expect(markdown).toContain(`truncated** to fit GitHub's limit, which leaves out ${changes.length - shown} diffs.`);
  });
});

describe('github', () => {
  test('keeps names and source text inside one command', () => {
    const [command, verdict, ...rest] = renderGithub(outcomeOf(odd)).trimEnd().split('\n');
    const [, properties, message] = /^::error (.*?)::(.*)$/.exec(command);
    const fields = Object.fromEntries(properties.split(',').map((pair) => decodeURIComponent(pair).split('=')));
    expect(fields).toEqual({ file: ODD_NAME, line: '3', col: '5', endColumn: '9', title: 'mcp-migrate (demo)' });
    expect(decodeURIComponent(message)).toBe(`${ODD_TEXT}\n${ODD_TEXT}`);
    expect([verdict, rest]).toEqual([expect.stringMatching(/^Would migrate/), []]);
  });

  test('annotates ten fixes and counts the rest', () => {
    const text = renderGithub(outcomeOf({ findings: Array(25).fill(finding({ status: 'fixed' })) }));
    expect(text.match(/^::warning /gm)).toHaveLength(10);
    expect(text).toContain('15 more places');
  });
});

describe('sarif', () => {
  const require = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const Ajv = require('ajv');
  const ajv = new Ajv({ schemaId: 'auto', format: 'full' });
  ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
  const validate = ajv.compile(require('./schemas/sarif-2.1.0-rtm.5.json'));
  const changes = [
    newFile('adapter.ts', 'export {};\n'),
    editedFile('a b.ts', '\uFEFF😀 old\r\nold', [
      { start: 4, end: 7, text: 'new' },
      { start: 9, end: 12, text: 'newer' },
    ]),
  ];
  const fixed = finding({ path: 'a b.ts', status: 'fixed' });
  const packages = [{ folder: 'ws', needsInstall: false, heldBack: 'WebSocket' }];
  const plan = { changes, packages, findings: [fixed, fixed, ...odd.findings, finding({ status: 'notice' })] };

  test.each(['dry-run', 'write'] as const)('is valid after a %s', (mode) => {
    validate(JSON.parse(renderSarif(outcomeOf(plan, { mode }), [])));
    expect(validate.errors).toBeNull();
  });

  test('describes each rule, and keeps the 25,000 results that matter most', () => {
    const findings = [...Array(25_000).fill(fixed), finding({ status: 'todo' })];
    const [run] = JSON.parse(renderSarif(outcomeOf({ changes, findings }), [{ id: 'demo', summary: 'Do it' }])).runs;
    expect(run.results).toHaveLength(25_000);
    expect(run.results.slice(0, 3).map(({ level, fixes }) => fixes?.length ?? level)).toEqual(['error', 1, 1]);
    expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('2 of 25002');
    const text = { text: expect.stringContaining('Do it') };
    expect(run.tool.driver.rules[0]).toMatchObject({ id: 'demo', fullDescription: text, help: text });
  });

  test('carries fixes that add up to the plan', () => {
    const { results } = JSON.parse(renderSarif(outcomeOf(plan), [])).runs[0];
    const fixes = results.flatMap((result) => result.fixes ?? []).flatMap((fix) => fix.artifactChanges);
    const texts = fixes.map(({ artifactLocation, replacements }) => {
      const { before = '' } = changes.find(({ path }) => path === decodeURIComponent(artifactLocation.uri));
      const edits = replacements.map(({ deletedRegion: it, insertedContent }) => ({
        newText: insertedContent.text,
        range: {
          start: { line: it.startLine - 1, character: it.startColumn - 1 },
          end: { line: it.endLine - 1, character: it.endColumn - 1 },
        },
      }));
      return TextDocument.applyEdits(TextDocument.create('', '', 0, before.replace('\uFEFF', '')), edits);
    });
    expect(texts).toEqual(['😀 new\r\nnewer', 'export {};\n']);
  });
});

test('json has the documented shape', () => {
  const plan = { changes: [newFile('a.ts', 'x\n')], findings: [finding({ advice: 'Do' })] };
  expect(JSON.parse(renderJson(outcomeOf(plan, { installs: [{ folder: '/project', manager: 'bun' }] })))).toEqual({
    version: 1,
    mode: 'dry-run',
    exitCode: 1,
    complete: false,
    root: '/project',
    changes: [{ path: 'a.ts', kind: 'source', created: true, diff: expect.stringMatching(/^diff --git a\/a.ts/) }],
    findings: [{ rule: 'demo', status: 'todo', path: 'a.ts', line: 3, column: 5, message: 'A cause', advice: 'Do' }],
    packages: [],
    installs: [{ folder: '/project', command: 'bun install' }],
    statelessApplies: false,
  });
});
