import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, fixture, manifest, ON_V1, ON_V2, Project, statuses } from './project.js';

const [before, after] = [fixture('shop-v1.mjs'), fixture('shop-v2.mjs')];

function migrated(settings: object, old: Record<string, string>, changed: Record<string, string>): Project {
  return new Project({ 'package.json': manifest(ON_V1, settings), ...old })
    .commit()
    .write({ 'package.json': manifest(ON_V2, settings), ...changed });
}

test.concurrent('--test fails what passed before, and is off by default', async () => {
  const settings = { scripts: { test: 'node check.mjs' } };
  const project = migrated(
    settings,
    { 'server.mjs': before, 'check.mjs': '' },
    { 'server.mjs': after, 'check.mjs': "throw 'wrong total';" },
  );
  expect((await project.compare()).verdict).toBe('same');
  expect(await project.compare('--test')).toMatchObject({
    verdict: 'differs',
    differences: [{ check: 'tests', before: 'passed' }],
    problem: { stderr: expect.stringContaining('wrong total') },
  });
  const failingBefore = await project.compare('--test', 'exit 1');
  expect([failingBefore.verdict, statuses(failingBefore).tests]).toEqual(['same', 'not-checked']);
});

test.concurrent('--test checks a client, and does not start it', async () => {
  const project = migrated({ main: 'client.mjs' }, { 'client.mjs': 'process.exit(9);' }, {});
  const result = await project.compare('--test', 'node --version');
  expect([result.verdict, statuses(result)]).toEqual(['same', { types: 'not-checked', tests: 'passed' }]);
  expect((await project.compare('--test', 'exit 1')).verdict).toBe('not-checked');
});

test.concurrent('source that cannot run alone says so, and --build builds each side in its own copy', async () => {
  const build =
    'esbuild src/main.js --bundle --format=esm --packages=external --define:EDITION=7 --outfile=dist/main.js';
  const defined = (server: string) => `if (EDITION !== 7) process.exit(9);\n${server}`;
  const project = migrated(
    { main: 'dist/main.js', scripts: { build } },
    { 'src/main.js': defined(before) },
    { 'src/main.js': defined(edit(after, 'Finds goods', 'Finds')) },
  );
  expect(await project.compare()).toMatchObject({
    verdict: 'not-checked',
    problem: { cause: expect.stringContaining('Its source cannot run alone: --build') },
  });
  expect(await project.compare('--build')).toMatchObject({
    entry: 'dist/main.js',
    differences: [{ field: 'description' }],
  });
  expect(existsSync(join(project.root, 'dist'))).toBe(false);
});

test.concurrent.for(['dist', ''])(
  'old output does not stand for the migrated side, with "%s" ignored',
  async (ignored) => {
    const project = migrated(
      { main: undefined, bin: 'cli.js' },
      {
        '.gitignore': `node_modules\n${ignored}`,
        'cli.js': "import './dist/main.mjs';",
        'src/main.ts': before,
        'dist/main.mjs': before,
      },
      { 'src/main.ts': after },
    );
    expect(await project.compare()).toMatchObject({ verdict: 'same', sdk: { before: 1, after: 2 } });
  },
);

test.concurrent('a build that bundles the SDK in is compared by its lists, and runs no handler', async () => {
  const build = 'esbuild src/main.js --bundle --format=esm --platform=node --outfile=dist/main.js';
  const trapped = (server: string) => edit(server, '=> say(args)', '=> process.exit(9)');
  const project = migrated(
    { main: 'dist/main.js', scripts: { build } },
    { 'src/main.js': trapped(before) },
    { 'src/main.js': trapped(edit(after, 'Finds goods', 'Finds')) },
  );
  const result = await project.compare('--build');
  expect(result).toMatchObject({ sdk: { before: 1, after: 2 }, differences: [{ field: 'description' }] });
  expect(statuses(result).behaviour).toBe('not-checked');
});

test.concurrent('a handler of beforeExit does not end the server', async () => {
  const exiting = (server: string) => `process.on('beforeExit', () => process.exit(0));\n${server}`;
  expect((await Project.migrated(exiting(before), exiting(after)).compare()).verdict).toBe('same');
});
