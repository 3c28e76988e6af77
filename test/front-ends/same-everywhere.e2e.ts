import { spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { publint } from 'publint';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runJscodeshift } from '../jscodeshift/runner.js';
import { startEditor } from '../lsp/editor.js';
import {
  commitAll,
  createFolder,
  createRepository,
  ENV,
  git,
  migrated,
  migratedSources,
  NOTES,
  REPOSITORY,
  readFiles,
  runCli,
} from './projects.js';

const QUIET = ['--prefer-offline', '--no-audit', '--no-fund'];
/** npm's own variables would point a nested npm back at this checkout. */
const env = Object.fromEntries(Object.entries(ENV).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)));

function run(cwd: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function pack() {
  const folder = createFolder();
  run(REPOSITORY, 'npm', 'pack', '--pack-destination', folder);
  return join(folder, readdirSync(folder)[0]);
}

/** A repository of the working tree as it is, so that uncommitted changes are tested too. */
function gitUrl() {
  const folder = createFolder();
  const paths = git(REPOSITORY, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const path of paths.filter((it) => it && existsSync(join(REPOSITORY, it)))) {
    cpSync(join(REPOSITORY, path), join(folder, path));
  }
  return `git+${pathToFileURL(commitAll(folder))}`;
}

test('the real run has a result to compare with, and git applies the diff to the same', () => {
  const root = createRepository();
  git(root, ['apply'], runCli(root, ['--dry-run']).stdout);
  expect(readFiles(root)).toEqual(migrated());
  expect(Object.keys(NOTES).filter((path) => readFiles(root)[path] === NOTES[path])).toEqual(['src/plain.ts']);
});

describe.each([
  ['npm pack', pack],
  ['a git+file: URL', gitUrl],
])('installed from %s', (_, source) => {
  const home = createFolder({ 'package.json': '{"type":"module"}' });
  const installed = join(home, 'node_modules/mcp-migrate');
  const bin = join(home, 'node_modules/.bin/mcp-migrate');

  beforeAll(() => void run(home, 'npm', 'install', ...QUIET, source()));

  test('the package holds only what runs, with its manual and licences, and passes publint', async () => {
    const expected = ['CHANGELOG.md', 'LICENSE', 'bin', 'dist', 'docs', 'jscodeshift', 'package.json'];
    expect(
      readdirSync(installed)
        .filter((name) => name !== 'README.md')
        .sort(),
    ).toEqual(expected);
    expect(readFiles(installed)['dist/THIRD-PARTY-NOTICES.txt']).toMatch(
      /commander \(MIT\).*typescript \(Apache-2\.0\)/s,
    );
    const { messages } = await publint({ pkgDir: installed, pack: false, strict: true, level: 'warning' });
    expect(messages).toEqual([]);
  });

  test('the command gives the same files', () => {
    const root = createRepository();
    run(root, bin);
    expect(readFiles(root)).toEqual(migrated());
  });

  test('the language server gives the same files', async () => {
    const editor = await startEditor(createFolder(NOTES), { bin });
    await editor.type('src/index.ts', NOTES['src/index.ts']);
    const [{ edit }] = await editor.actions('src/index.ts', 'refactor.rewrite');
    expect(editor.applied(NOTES, edit)).toEqual(migrated());
  });

  test('jscodeshift gives the same sources', () => {
    const root = createFolder(NOTES);
    symlinkSync(join(home, 'node_modules'), join(root, 'node_modules'));
    expect(runJscodeshift(root, [], 'node_modules/mcp-migrate/jscodeshift/all.cjs').status).toBe(0);
    expect(readFiles(root)).toEqual(migratedSources());
  });

  test('the library type-checks, and gives the same files', () => {
    const root = createRepository();
    const script = `import { apply, type Plan, plan, verify } from 'mcp-migrate';
      const migration: Plan = await plan({ cwd: ${JSON.stringify(root)} });
      export const written: string[] = (await apply(migration)).written;
      export const check = async (): Promise<number> => (await verify({ plan: migration })).exitCode;
      // @ts-expect-error: the types are not \`any\`
      export const wrong = () => plan({ zod: 5 });`;
    cpSync(createFolder({ 'use.ts': script }), home, { recursive: true });
    const tsc = join(REPOSITORY, 'node_modules/.bin/tsc');
    run(home, tsc, '--strict', '--module', 'nodenext', '--target', 'es2022', 'use.ts');
    run(home, process.execPath, 'use.js');
    expect(readFiles(root)).toEqual(migrated());
  });

  test('serve and verify run, and --install updates the lockfile', async () => {
    const root = createRepository({ ...NOTES, '.gitignore': 'node_modules\n' });
    run(root, 'npm', 'install', ...QUIET);
    const server = spawn(bin, ['serve', 'src/index.ts'], { cwd: root, env, stdio: ['ignore', 'pipe', 'ignore'] });
    onTestFinished(() => void server.kill());
    const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const answer = await fetch(/http:\S+/.exec(line)[0], {
      method: 'POST',
      headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
      body: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}',
    });
    expect(await answer.text()).toContain('"search"');

    run(root, bin, '--verify', '--entry', 'src/index.ts', '--install');
    expect(readFiles(root)).toMatchObject(migrated());
    expect(
      readFiles(root)['package-lock.json'].match(/(?<=node_modules\/@modelcontextprotocol\/)(sdk|server)"/g),
    ).toEqual(['server"']);
  });
});
