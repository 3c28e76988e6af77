import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { nextStep } from '../../src/report/next-step.js';
import { migrate } from '../rules/migrate.js';
import { byBiome, byOxfmt, byPrettier, project, SERVER } from './projects.js';

const json = JSON.stringify;
const lastLine = (plan) => nextStep({ plan, mode: 'write', cwd: plan.root, installs: [] });

describe("the project's own formatter has nothing to change afterwards", () => {
  const tabs = { useTabs: true, semi: false, printWidth: 60 };
  const barrel = `export { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
export { McpError, type Tool, CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
export { Client } from '@modelcontextprotocol/sdk/client/index.js';\n`;
  const names = `import { McpServer as Zed } from '@modelcontextprotocol/sdk/server/mcp.js';
import { type Tool as Able, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';

export const all: [unknown, Able?, Transport?] = [[Zed, McpError, CallToolResultSchema]];
`;
  test.each([
    ['Prettier with no configuration', byPrettier, {}, { devDependencies: { prettier: '^3.0.0' } }],
    ['Prettier in package.json', byPrettier, {}, { prettier: tabs }],
    ['Prettier in YAML', byPrettier, { '.prettierrc': 'singleQuote: true\ntabWidth: 4\n' }],
    [
      'Prettier in JSON5',
      byPrettier,
      { '.prettierrc.json5': "{ trailingComma: 'none', /* narrow */ printWidth: 70 }" },
    ],
    [
      'Prettier in modules',
      byPrettier,
      {
        'base.cjs': `module.exports = ${json(tabs)};`,
        'prettier.config.mjs':
          "import base from './base.cjs'; const all = { ...base, semi: true }; export default all;",
      },
    ],
    [
      'Prettier with overrides and .editorconfig',
      byPrettier,
      {
        '.editorconfig': 'root = true\n[*]\nindent_style = space\nindent_size = 3\n[src/**.ts]\nmax_line_length = 66\n',
        '.prettierrc': json({ overrides: [{ files: '*.ts', excludeFiles: 'server.ts', options: { semi: false } }] }),
      },
    ],
    ['Biome with its defaults', byBiome, { 'biome.json': '{}', 'src/sdk.ts': barrel, 'src/names.ts': names }],
    [
      'Biome with a base and overrides',
      byBiome,
      {
        'base.json': json({ formatter: { indentStyle: 'space', lineWidth: 100 } }),
        'biome.jsonc': json({
          extends: ['./base.json'],
          javascript: { formatter: { quoteStyle: 'single' } },
          overrides: [{ includes: ['src/**', '!src/server.ts'], formatter: { lineWidth: 70 } }],
        }),
      },
    ],
    ['oxfmt, which sorts imports', byOxfmt, { '.oxfmtrc.json': json({ semi: false, sortImports: {} }) }],
  ])('%s', async (_, format, files, manifest) => {
    const before = await format(project(files, manifest));
    const { plan, after } = migrate(before);
    expect(plan.changes.filter((it) => it.before === undefined)).toHaveLength(1);
    expect(after).toEqual(await format(after));
    expect(after).not.toEqual(migrate(before, { formatting: false }).after);
    expect(plan.unformatted).toBeUndefined();
  });
});

test('the edits give the text, and findings point at the same code', async () => {
  const before = await byPrettier(project({ '.prettierrc': '{ "printWidth": 50 }' }));
  const [formatted, plain] = [migrate(before), migrate(before, { formatting: false })];
  for (const { before = '', after, edits } of formatted.plan.changes) {
    const text = edits.reduceRight((it, edit) => it.slice(0, edit.start) + edit.text + it.slice(edit.end), before);
    expect(text).toBe(after);
  }
  const words = ({ plan, after }) =>
    plan.findings.map(({ path, positionAfter: { line, column } }) => {
      const rest = after[path].split('\n').slice(line - 1);
      return /\w+/.exec(rest.join('\n').slice(column - 1))?.[0];
    });
  expect(words(formatted)).toEqual(words(plain));
});

test('CRLF and a byte order mark give the same layout', async () => {
  const clean = await byPrettier(project({ '.prettierrc': '{}' }));
  const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const { plan, after } = migrate({ ...clean, 'src/server.ts': saved(clean['src/server.ts']) });
  expect(after['src/server.ts']).toBe(saved(migrate(clean).after['src/server.ts']));
  expect(plan.unformatted).toBeUndefined();
});

test.each([
  { '.prettierrc': '{}', '.prettierignore': 'src\n' },
  { 'biome.json': json({ files: { includes: ['**', '!src'] } }) },
  { 'biome.json': json({ $schema: 'https://biomejs.dev/schemas/1.9.4/schema.json', files: { ignore: ['src'] } }) },
  { '.oxfmtrc.json': json({ ignorePatterns: ['src/'] }) },
])('ignored files are left alone: %j', (files) => {
  const sources = ({ plan }) => plan.changes.filter(({ kind }) => kind === 'source');
  const result = migrate(project(files));
  expect(sources(result)).toEqual(sources(migrate(project(files), { formatting: false })));
  expect(result.plan.unformatted?.flatMap(({ paths }) => paths) ?? []).not.toContain('src/server.ts');
});

test('a line that the formatter would change stays, while our own are formatted', async () => {
  const clean = await byPrettier(project({ '.prettierrc': '{}' }));
  const odd = 'export const limit   = 3;\n';
  const { plan, after } = migrate({ ...clean, 'src/server.ts': clean['src/server.ts'] + odd });
  expect(after['src/server.ts']).toBe(migrate(clean).after['src/server.ts'] + odd);
  expect(lastLine(plan)).toBe('Next: run `npx prettier --write src/server.ts`');
});

test('a file in another style is not formatted', () => {
  const before = project({ '.prettierrc': '{ "useTabs": true }' });
  expect(migrate(before).after['src/server.ts']).toBe(migrate(before, { formatting: false }).after['src/server.ts']);
});

test('a line under a directive of the compiler is not split', async () => {
  const line = "// @ts-expect-error\nserver.tool('a', 'Does nothing at all, and does it very well', () => gone);\n";
  const { plan } = migrate(await byPrettier(project({ '.prettierrc': '{}', 'src/server.ts': SERVER + line })));
  expect(plan.unformatted[0].paths).toContain('src/server.ts');
});

test("a configuration that computes is not run, and the last line has the project's script", () => {
  const mark = join(tmpdir(), `mcp-migrate-ran-${process.pid}`);
  const config = `require('node:fs').writeFileSync(${json(mark)}, '');\nmodule.exports = { singleQuote: true };`;
  const scripts = { 'format:check': 'prettier --check .', 'format:fix': 'prettier --write .' };
  const { plan } = migrate(project({ '.prettierrc.cjs': config, 'yarn.lock': '' }, { scripts }));
  expect(existsSync(mark)).toBe(false);
  expect(lastLine(plan)).toBe('Next: run `yarn run format:fix`');
});

test.each(['{ "overrides": 3 }', '{ "printWidth": "wide" }', '{', ': :\n['])('a broken configuration: %s', (text) => {
  const { plan } = migrate(project({ '.prettierrc': text }));
  expect(lastLine(plan)).toContain('npx prettier --write');
});
