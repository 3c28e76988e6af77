import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import js from '@eslint/js';
import { ESLint } from 'eslint';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';
import { install, migrate, writeFiles } from '../rules/migrate.js';
import { manifestOf, withImports } from './same-on-both.js';

// Between them, these need every helper of errors, clients and zod 3.
const CLIENT = withImports(`
const client = new Client({ name: 'shop', version: '1.0.0' });
export const open = (url, options) => new StreamableHTTPClientTransport(url, options);
export const resume = (url) => new StreamableHTTPClientTransport(url, { sessionId: 'a' });
export const first = async () => (await client.listTools()).nextCursor;
export const all = () => client.listTools().then(() => client.callTool({ name: 'a' }));
export const register = (url, options) => registerClient(url, options).catch((e) => e instanceof ServerError || 'errorCode' in e);
export const ping = () => client.ping().catch((e) => (e instanceof McpError ? e : e.name === '$ZodError' || e.message.includes('-32601')));
const codeOf = (url) => url.searchParams.get('code');
export const finish = (url) => open(url).finishAuth(codeOf(url));
export const exchange = (url, provider) => auth(provider, { serverUrl: url, authorizationCode: codeOf(url) });
export const named = (url) => { const code = codeOf(url); return open(url).finishAuth(code); };`);
const SERVER = withImports(`import { z } from 'zod';
const server = new McpServer({ name: 'shop', version: '1.0.0' });
const at = z.string().datetime();
server.tool('sell', { at }, () => ({ content: [] }));
server.prompt('offer', { from: at, to: at }, () => ({ messages: [] }));`);

test('what we generate passes ESLint, typescript-eslint, Biome and the compiler', { timeout: 120_000 }, async () => {
  const root = mkdtempSync(join(tmpdir(), 'mcp-migrate-'));
  try {
    const generated = ['ts', 'js'].flatMap((extension) => {
      const sources = { [`a.${extension}`]: CLIENT, [`b.${extension}`]: CLIENT, [`c.${extension}`]: SERVER };
      const { plan, after } = migrate({ 'package.json': manifestOf('1.23.0', { zod: '^3.25.76' }), ...sources });
      expect(plan.findings.filter(({ status }) => status === 'todo')).toEqual([]);
      const added = plan.changes.filter(({ before }) => before === undefined);
      expect(added).toHaveLength(4);
      writeFiles(root, { 'package.json': after['package.json'] });
      writeFiles(join(root, extension), Object.fromEntries(added.map(({ path, after: text }) => [path, text])));
      return added.map(({ path }) => join(extension, path));
    });
    const compilerOptions = {
      strict: true,
      checkJs: true,
      noEmit: true,
      noUnusedLocals: true,
      skipLibCheck: true,
      module: 'nodenext',
      types: ['node'],
    };
    writeFiles(root, { 'tsconfig.json': JSON.stringify({ compilerOptions, files: generated }) });
    install(root);
    const run = (...args) => {
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
      return status === 0 ? '' : stdout + stderr;
    };
    expect.soft(run(resolve('node_modules/typescript7/bin/tsc'))).toBe('');
    expect
      .soft(run(resolve('node_modules/@biomejs/biome/bin/biome'), 'lint', '--error-on-warnings', ...generated))
      .toBe('');
    const languageOptions = { globals: globals.node, parserOptions: { project: true, tsconfigRootDir: root } };
    const overrideConfig = [js.configs.recommended, ...tseslint.configs.recommendedTypeChecked, { languageOptions }];
    const results = await new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig }).lintFiles(generated);
    expect(
      results.flatMap(({ filePath, messages }) => messages.map((it) => `${filePath}:${it.line} ${it.message}`)),
    ).toEqual([]);
  } finally {
    rmSync(root, { recursive: true });
  }
});
