import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createFolder, ENV, NOTES, REPOSITORY, readFiles, runCli } from '../front-ends/projects.js';
import { migrate } from '../rules/migrate.js';

const V1 = '@modelcontextprotocol/sdk';
const json = (value) => JSON.stringify(value, null, 2);
const manifest = (more = {}) => json({ type: 'module', dependencies: { [V1]: '^1.32.3', zod: '^4.2.0' }, ...more });
const tsconfig = (options = {}, more = {}) =>
  json({
    compilerOptions: { strict: true, module: 'nodenext', target: 'es2022', skipLibCheck: true, ...options },
    ...more,
  });
const PROJECT = { 'package.json': manifest(), 'tsconfig.json': tsconfig() };
const SERVER = `import { Server } from '${V1}/server/index.js';
export const server = new Server({ name: 'mill', version: '1.0.0' }, { capabilities: { tools: {} } });
`;
/** Compiles on v1 alone, and no rule knows of it. */
const READS_PRIVATE = "export const tasks = server['_taskStore'];\n";
const WIDENED = `import { CallToolRequestSchema } from '${V1}/types.js';
const ground = () => ({ content: [{ type: 'text', text: 'flour' }] });
server.setRequestHandler(CallToolRequestSchema, async () => ground());
`;
const check = (files, options = {}) => migrate({ ...PROJECT, ...files }, { typecheck: true, ...options });
const changed = ({ changes }) => changes.map(({ path }) => path);
const open = ({ findings }) =>
  findings
    .filter(({ status }) => status !== 'fixed')
    .map(({ path, range, status }) => `${path}:${range.start.line}:${range.start.column} ${status}`);

describe('an error that no repair mends', () => {
  const files = { 'src/main.ts': `\uFEFF/* 🌾 */\r\n${SERVER}${READS_PRIVATE}` };

  test("is a place to do, with the compiler's message, and keeps its code on v1", () => {
    const { plan } = check(files);
    expect([changed(plan), open(plan)]).toEqual([[], ['src/main.ts:4:22 todo']]);
    expect(plan.findings[0]).toMatchObject({ rule: 'type-errors', message: expect.stringContaining('TS7053') });
    expect(plan.held).toEqual([{ path: 'src/main.ts', because: 'src/main.ts' }]);
  });

  test('is migrated anyway with --partial', () => {
    const { plan } = check(files, { partial: true });
    expect([changed(plan), open(plan)]).toEqual([['src/main.ts', 'package.json'], ['src/main.ts:4:22 todo']]);
  });

  test('is found with nothing installed, and the check says that it is partial', () => {
    const { plan } = check({ ...files, 'src/other.ts': SERVER }, { installed: false });
    expect([changed(plan), plan.typecheck.status]).toEqual([['src/other.ts', 'package.json'], 'partial']);
  });

  test('is found in an unchanged test, under a tsconfig of its own', () => {
    const { plan } = check({
      'tsconfig.json': tsconfig({}, { include: ['src'] }),
      'tsconfig.test.json': json({ extends: './tsconfig.json', include: ['test'] }),
      'src/main.ts': SERVER,
      'test/main.test.ts': `import { server } from '../src/main.js';\n${READS_PRIVATE}`,
    });
    expect([changed(plan), open(plan)]).toEqual([[], ['test/main.test.ts:2:22 todo']]);
  });

  test('is found in a member that imports another by its build output', () => {
    const { plan } = check({
      'package.json': manifest({ workspaces: ['core', 'app'] }),
      'core/package.json': manifest({ name: 'core', exports: './dist/index.js' }),
      'core/src/index.ts': SERVER,
      'app/package.json': json({ name: 'app', type: 'module', dependencies: { core: '*' } }),
      'app/src/main.ts': `import { server } from 'core';\n${READS_PRIVATE}`,
    });
    expect([changed(plan), open(plan)]).toEqual([[], ['app/src/main.ts:2:22 todo']]);
  });

  test('is found under options that TypeScript 7 has dropped', () => {
    const { plan } = check({
      'tsconfig.json': tsconfig({
        module: 'commonjs',
        moduleResolution: 'node',
        baseUrl: 'src',
        target: 'es5',
        lib: ['es2022'],
      }),
      'src/mill/server.ts': SERVER,
      'src/main.ts': `import { server } from 'mill/server';\n${READS_PRIVATE}`,
    });
    expect(open(plan)).toEqual(['src/main.ts:2:22 todo']);
  });
});

test("in JavaScript, a member that v2's object lacks counts, and a loose type does not", () => {
  const loose = `${SERVER}${WIDENED}export const settings = {};\nsettings.late = 1;\n`;
  expect(open(check({ 'main.js': loose }).plan)).toEqual([]);
  expect(open(check({ 'main.js': `${SERVER}server.assertTaskCapability('tools/call');\n` }).plan)).toEqual([
    'main.js:3:8 todo',
  ]);
});

test('errors that the project had do not count', () => {
  const { plan } = check({ 'src/main.ts': `const count: number = 'one';\n${SERVER}server.connect(count);\n` });
  expect([open(plan), plan.typecheck]).toEqual([[], { status: 'full', files: 1, repairs: 0 }]);
});

test('with nothing installed, an error that the project has on v1 is no alarm', () => {
  const { plan } = check({ 'src/main.ts': `${SERVER}server.connect(7);\n` }, { installed: false });
  expect([open(plan), plan.typecheck.status]).toEqual([[], 'partial']);
});

test('a repair is made only with the check, and only where there is an error', () => {
  const files = { 'src/main.ts': `${SERVER}${WIDENED}export const spare = { type: 'text' };\n` };
  const { plan, after } = check(files);
  expect([after['src/main.ts'].match(/as const/g), plan.typecheck.repairs]).toEqual([['as const'], 1]);
  expect(check(files, { typecheck: false }).after['src/main.ts']).not.toContain('as const');
});

test('code that is on v2 already is repaired, and what involves the SDK is reported', () => {
  const { after } = check({ 'src/main.ts': SERVER + WIDENED + READS_PRIVATE }, { typecheck: false });
  const { plan } = check({ ...after, 'src/main.ts': `${after['src/main.ts']}export const count: number = 'one';\n` });
  expect(plan.changes[0].after).toContain("'text' as const");
  expect(open(plan)).toEqual(['src/main.ts:5:22 todo']);
});

test('the summary says what was checked, or that nothing was', () => {
  const root = createFolder(NOTES);
  expect(runCli(root, ['--dry-run']).stderr).toContain(
    'Type check: partial, since not all dependencies are installed (4 files checked)',
  );
  expect(runCli(root, ['--dry-run', '--no-typecheck']).stderr).toContain('nothing was checked or repaired');
});

test('a compiler that cannot run is exit 2, with nothing written', () => {
  const [copy, root] = [createFolder({}), createFolder(NOTES)];
  mkdirSync(copy, { recursive: true });
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(REPOSITORY, name), join(copy, name), { recursive: true });
  const env = { ...ENV, NODE_PATH: '' };
  const { status, stderr } = spawnSync(process.execPath, [join(copy, 'bin/mcp-migrate.js')], {
    cwd: root,
    env,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/compiler could not run: .*typescript7.*--no-typecheck/)]);
  expect(readFiles(root)).toEqual(NOTES);
});
