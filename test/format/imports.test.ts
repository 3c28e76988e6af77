import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { migrate } from '../rules/migrate.js';
import { project } from './projects.js';

const SDK = '@modelcontextprotocol/sdk';
const BODY = `
export const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.tool('find', { day: z.string().datetime() }, async (): Promise<CallToolResult> => ({ content: [] }));
export const all = [CallToolResultSchema, readFile, store];
`;
const LINES = {
  fs: "import { readFile } from 'node:fs/promises';",
  server: `import { McpServer } from '${SDK}/server/mcp.js';`,
  type: `import type { CallToolResult } from '${SDK}/types.js';`,
  schema: `import { CallToolResultSchema } from '${SDK}/types.js';`,
  both: `import { type CallToolResult, CallToolResultSchema } from '${SDK}/types.js';`,
  zod: "import { z } from 'zod';",
  store: "import { store } from './store.js';",
};

function migrated(lines, files, manifest?) {
  const text = `${lines.map((it) => LINES[it] ?? it).join('\n')}\n${BODY}`;
  return [text, migrate(project({ ...files, 'src/server.ts': text }, manifest)).after['src/server.ts']];
}

const sourcesOf = (text) =>
  text.slice(0, text.indexOf('\n\nexport')).replace(/^import [^']*'|';|@modelcontextprotocol\//gm, '');

test.each([
  [
    { 'no-duplicate-imports': 'error' },
    ['fs', 'server', `import type { CallToolResult } from '${SDK}/types';`, 'schema', 'zod', 'store'],
  ],
  [
    { 'no-duplicate-imports': 'error' },
    ['server', '// For the shape of an error.', `import { McpError } from '${SDK}/types.js'; // Rare.`, 'zod'],
  ],
  [{ 'sort-imports': 'error' }, ['both', 'server', 'fs', 'store', 'zod']],
  [{ 'sort-imports': ['error', { ignoreCase: true }] }, ['both', 'server', 'fs', 'store', 'zod']],
])('ESLint has no more to say than before: %j', (rules, lines) => {
  const config = { languageOptions: { parser: tseslint.parser }, rules };
  const texts = migrated(lines, { 'eslint.config.js': `export default [{ rules: ${JSON.stringify(rules)} }];` });
  expect(texts.map((text) => new Linter().verify(text, config).map(({ message }) => message))).toEqual([[], []]);
});

test('a list of nothing but types is a type import', () => {
  const [, text] = migrated(
    ['fs', `import { McpServer } from './sdk.js';`, 'both', 'zod', 'store'],
    {},
    { devDependencies: { eslint: '^9' } },
  );
  expect(text).toContain("import type { CallToolResult } from '@modelcontextprotocol/server';");
});

test('groups keep their blank lines and comments', () => {
  const [, text] = migrated(
    ['// The shop.', 'fs', '', 'server', 'type', 'schema', '// Checks arguments.', 'zod', '', 'store'],
    {},
    { devDependencies: { 'eslint-plugin-perfectionist': '^4' } },
  );
  expect(sourcesOf(text)).toBe(
    '// The shop.\nnode:fs/promises\n\ncore\nserver\nserver\n// Checks arguments.\nzod\n\n./store.js\n./zod3-adapter.js',
  );
});

test('a comment behind a statement moves with it', () => {
  const lines = [`${LINES.server} /* The server. */`, 'schema', `${LINES.zod} // Checks arguments.`];
  const [, text] = migrated(lines, {}, { devDependencies: { 'eslint-plugin-perfectionist': '^4' } });
  expect(sourcesOf(text)).toBe('core\nserver /* The server. */\nzod // Checks arguments.\n./zod3-adapter.js');
});

test('a shared configuration is known by what it depends on, and the file shows its blank lines', () => {
  const shared = JSON.stringify({ dependencies: { '@antfu/eslint-config': '^4' } });
  const [, text] = migrated(
    ['fs', '', 'server', 'both', 'zod'],
    { 'node_modules/eslint-config-shop/package.json': shared, 'eslint.config.js': "// 'prefer-top-level'" },
    { devDependencies: { 'eslint-config-shop': '^1' } },
  );
  expect(sourcesOf(text)).toBe('server\n\nnode:fs/promises\n\ncore\nserver\nzod\n\n./zod3-adapter.js');
});

test('where two orders fit the file and differ now, the linter has the last word', () => {
  const text = `${LINES.fs}\n${LINES.server}\n${LINES.both}\n${LINES.zod}\n${BODY}`;
  const manifest = { scripts: { tidy: 'eslint . --fix' }, devDependencies: { eslint: '^9' } };
  const config = "// 'import/order', 'prefer-top-level'";
  const { plan } = migrate(project({ 'src/server.ts': text, 'eslint.config.js': config }, manifest));
  expect(plan.unformatted[0]).toMatchObject({ command: ['npm', 'run', 'tidy'] });
});

test("a plugin's patterns give the groups", () => {
  const options = {
    singleQuote: true,
    plugins: ['@trivago/prettier-plugin-sort-imports'],
    importOrder: ['^node:', '<THIRD_PARTY_MODULES>', '^[./]'],
    importOrderSeparation: true,
  };
  const [, text] = migrated(['fs', '', 'server', 'both', 'zod'], { '.prettierrc': JSON.stringify(options) });
  expect(sourcesOf(text)).toBe('node:fs/promises\n\ncore\nserver\nzod\n\n./zod3-adapter.js');
});

test('nothing moves across an import for its effects, nor in a file that kept no order', () => {
  const linted = { devDependencies: { 'eslint-plugin-perfectionist': '^4' } };
  const [, text] = migrated(['store', "import 'dotenv/config';", 'fs', 'server', 'schema', 'zod'], {}, linted);
  expect(sourcesOf(text)).toMatch(/^\.\/store\.js\n(.*\n)?dotenv\/config\nnode:fs\/promises\ncore\nserver\nzod/);
  const unsorted = ['zod', 'store', 'fs', 'server', 'schema'];
  expect(migrated(unsorted, {}, linted)).toEqual(migrated(unsorted, {}));
});
