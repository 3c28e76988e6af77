import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, fixture, manifest, ON_V1, ON_V2, Project, statuses } from './project.js';

const [before, after] = [fixture('shop-v1.mjs'), fixture('shop-v2.mjs')];

function tsconfig(more: object = {}): string {
  const compilerOptions = { module: 'NodeNext', rootDir: 'src', outDir: 'dist', strict: true, lib: ['ES5'], types: [] };
  return JSON.stringify({ compilerOptions, ...more });
}

test.concurrent('the entry is mapped from bin to its source, and only new type errors count', async () => {
  const settings = { main: undefined, bin: 'dist/cli.js', devDependencies: { typescript: '*' } };
  const old = 'export const old: string = 1;\n';
  const project = new Project({
    'package.json': manifest(ON_V1, settings),
    'tsconfig.json': tsconfig({ files: ['src/typed.ts'] }),
    'src/cli.ts': before,
    'src/typed.ts': old,
    'dist/cli.js': "throw new Error('stale');",
  }).commit();
  project.write({ 'package.json': manifest(ON_V2, settings), 'src/cli.ts': after, 'src/typed.ts': `\n${old}` });
  const same = await project.compare();
  expect(same).toMatchObject({ verdict: 'same', entry: 'src/cli.ts' });
  expect(same.checks[0]).toMatchObject({ status: 'passed', summary: expect.stringContaining('1 old one') });

  project.write({ 'src/typed.ts': `export const fresh: boolean = '';\n${old}` });
  expect((await project.compare()).differences).toMatchObject([
    { check: 'types', subject: 'src/typed.ts:1:14', field: 'TS2322' },
  ]);
});

test.concurrent('in a workspace, a sibling runs from its source and not from a stale build', async () => {
  const library = (server: string) => edit(server, 'await server.connect', 'export const start = () => server.connect');
  const project = new Project({
    'package.json': JSON.stringify({ private: true, workspaces: ['packages/*'] }),
    'packages/app/package.json': manifest(
      { ...ON_V1, core: 'workspace:*' },
      { name: 'app', scripts: { start: 'node cli.js' } },
    ),
    'packages/app/cli.js': "import { start } from 'core';\nif (process.argv[2] === '--go') start();",
    'packages/core/package.json': manifest(ON_V1, { name: 'core', main: 'dist/index.js' }),
    'packages/core/tsconfig.json': tsconfig({ files: [] }),
    'packages/core/src/index.ts': library(before),
    'packages/core/dist/index.js': library(before),
  }).commit();
  project.write({
    'packages/core/package.json': manifest(ON_V2, { name: 'core', main: 'dist/index.js' }),
    'packages/core/src/index.ts': library(edit(after, 'Finds goods', 'Finds')),
  });
  const result = await project.compare('--', '--go');
  expect(result).toMatchObject({
    entry: 'packages/app/cli.js',
    sdk: { before: 1, after: 2 },
    differences: [{ field: 'description' }],
  });
});

test.concurrent('a type that is re-exported as if it were a value does not stop the server', async () => {
  const project = Project.migrated(before, after, {
    'tsconfig.json': tsconfig({ files: [] }),
    'src/shapes.ts': "export interface Shape {}\nexport const name: string = 'shop';",
    'src/all.ts': "export { name, Shape } from './shapes.js';",
    'src/main.ts': "import { name } from './all.js';\nif (name === 'shop') await import('../server.mjs');",
  });
  expect(await project.compare('src/main.ts')).toMatchObject({ verdict: 'same', sdk: { before: 1, after: 2 } });
});

test.concurrent.for(['module', 'commonjs'])('decorators are told their types, with "type": "%s"', async (type) => {
  const project = new Project({
    'package.json': manifest(ON_V2, { type, main: 'main.ts' }),
    'tsconfig.json': '{ "compilerOptions": { "experimentalDecorators": true, "emitDecoratorMetadata": true } }',
    'server.mjs': after,
    'main.ts': `
      Reflect.metadata = (key, [type]) => () => void (type === Shop && import('./server.mjs'));
      class Shop {}
      @((it) => it)
      export class App { constructor(shop: Shop) {} }`,
  });
  expect((await project.verify()).verdict).toBe('works');
});

test.concurrent('a folder stands for its server, which may be saved with byte order marks and CRLF', async () => {
  const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const project = new Project({
    'shop/package.json': saved(manifest(ON_V2, { main: 'dist/index.js' })),
    'shop/tsconfig.json': saved(tsconfig()),
    'shop/src/index.ts': saved(after),
  });
  expect(await project.verify('shop')).toMatchObject({ verdict: 'works', entry: 'src/index.ts' });
});

test.concurrent('a tool that is registered only after a handshake is named', async () => {
  const late = "server.server.oninitialized = () => server.registerTool('late', {}, () => {});\nawait server";
  const project = new Project({ 'package.json': manifest(ON_V2), 'server.mjs': edit(after, 'await server', late) });
  expect((await project.verify()).differences).toMatchObject([{ after: expect.stringContaining('lacks late') }]);
});

test.concurrent('a package that only v1 brought along is missing on the migrated side', async () => {
  const project = Project.migrated(`import 'cors';\n${before}`, `import 'cors';\n${after}`);
  expect(await project.compare()).toMatchObject({
    exitCode: 1,
    problem: { stderr: expect.stringContaining("'cors'") },
  });
});

test.concurrent('code that still imports v1 is caught when only the manifest has lost it', async () => {
  const project = new Project({ 'server.mjs': "import '@modelcontextprotocol/sdk';" });
  rmSync(join(project.root, 'node_modules'));
  project.write({
    'package.json': manifest({}),
    'node_modules/@modelcontextprotocol/sdk/package.json': '{ "version": "1.0.0" }',
    'node_modules/@modelcontextprotocol/sdk/index.js': '',
  });
  expect(await project.verify()).toMatchObject({
    exitCode: 1,
    problem: { stderr: expect.stringContaining("Cannot find package '@modelcontextprotocol/sdk'") },
  });
});

test.concurrent('with no original, a server must start, list and answer', async () => {
  const project = new Project({ 'package.json': manifest(ON_V2), 'server.mjs': after });
  const working = await project.verify();
  expect([working.verdict, statuses(working)]).toEqual([
    'works',
    { surface: 'passed', wire: 'passed', route: 'passed' },
  ]);
  project.write({ 'server.mjs': edit(after, 'z.iso.date()', 'z.date()') });
  expect(await project.verify()).toMatchObject({
    verdict: 'fails',
    exitCode: 1,
    differences: [{ field: 'tools/list' }],
  });
});

test.concurrent('a missing package is installed in the scratch copy alone, with its scripts off', async () => {
  const project = new Project({
    'package.json': manifest({ ...ON_V2, greeting: 'file:greeting-1.0.0.tgz' }),
    'server.mjs': `import 'greeting';\n${after}`,
    '../greeting/package.json': JSON.stringify({
      name: 'greeting',
      version: '1.0.0',
      scripts: { postinstall: 'exit 1' },
    }),
    '../greeting/index.js': '',
  });
  execFileSync('npm', ['pack', '--silent', '../greeting'], { cwd: project.root });
  expect((await project.verify()).verdict).toBe('works');
  expect(existsSync(join(project.root, 'node_modules/greeting'))).toBe(false);
});
