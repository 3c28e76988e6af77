import { describe, expect, test } from 'vitest';
import { manifest, ON_ZOD_3, repository, SERVER, V1 } from './repository.js';

const ZOD_3 = { zod: '^3.25.76' };

describe('a Dockerfile', () => {
  test.each([
    ['COPY package.json index.js ./', 'COPY zod3-adapter.js ./'],
    ['COPY --chown=node index.js /app/main.js', 'COPY --chown=node zod3-adapter.js /app/'],
    ['COPY ["index.js", "/srv/"]', 'COPY zod3-adapter.js /srv/'],
    ['COPY package.json \\\n  index.js .', 'COPY zod3-adapter.js ./'],
    ['COPY --from=build /app/index.js ./', 'COPY --from=build /app/zod3-adapter.js ./'],
    ['COPY *.js ./', ''],
    ['COPY . .', ''],
    ['COPY package.json ./', ''],
  ])('with %j gains %j', (copy, added) => {
    const Dockerfile = `FROM node:22\n${copy}\nCMD ["node", "."]\n`;
    const { after } = repository({ 'package.json': manifest({}, ZOD_3), 'index.js': ON_ZOD_3, Dockerfile });
    expect(after.Dockerfile).toBe(added ? Dockerfile.replace('CMD', `${added}\nCMD`) : Dockerfile);
  });

  test('has the new file let through by .dockerignore', () => {
    const files = { 'package.json': manifest({}, ZOD_3), 'index.js': ON_ZOD_3, '.dockerignore': '*\n!index.js\n' };
    expect(repository(files).after['.dockerignore']).toBe('*\n!index.js\n!zod3-adapter.js\n');
  });

  test("that edits v1's files keeps the code on v1", () => {
    const { plan, todo } = repository({ Dockerfile: `FROM node:22\nRUN sed -i s/a/b/ node_modules/${V1}/dist/x.js\n` });
    expect(todo).toMatchObject([{ rule: 'mentions' }]);
    expect(plan.changes).toEqual([]);
  });
});

describe('overrides', () => {
  const forced = (fields, files = {}) =>
    repository({ 'package.json': manifest(fields, ZOD_3), 'index.js': ON_ZOD_3, ...files });
  const resolutions = { zod: '3.25.76' };

  test.each([
    [{ packageManager: 'pnpm@10.20.0' }, {}, '@modelcontextprotocol/server>zod'],
    [{}, { 'pnpm-lock.yaml': '' }, '@modelcontextprotocol/server>zod'],
    [{ packageManager: 'yarn@4.9.0' }, {}, '@modelcontextprotocol/server/zod'],
    [{}, { 'yarn.lock': '# yarn lockfile v1\n' }, '**/@modelcontextprotocol/server/zod'],
  ])('in resolutions follow %j %j', (fields, files, key) => {
    const { after } = forced({ ...fields, resolutions }, files);
    expect(JSON.parse(after['package.json']).resolutions[key]).toBe('^4.2.0');
  });

  test('that bun cannot narrow keep the code on v1', () => {
    const { plan, todo } = forced({ resolutions }, { 'bun.lock': '{}' });
    expect(todo).toMatchObject([{ rule: 'overrides' }]);
    expect(plan.changes).toEqual([]);
  });

  const npmLock = (inner) =>
    JSON.stringify({
      packages: { 'node_modules/outer': { dependencies: { inner: '1' } }, 'node_modules/inner': inner },
    });
  test.each([
    ['package-lock.json', npmLock({ dependencies: { [V1]: '^1' } }), true],
    ['package-lock.json', npmLock({}), false],
    ['yarn.lock', `outer@1:\n  dependencies:\n    inner "1"\n\ninner@1:\n  dependencies:\n    "${V1}" "^1"\n`, true],
    [
      'pnpm-lock.yaml',
      `snapshots:\n  outer@1.0.0:\n    dependencies:\n      inner: 1.0.0\n  inner@1.0.0:\n    dependencies:\n      '${V1}': 1.2.0\n`,
      true,
    ],
  ])('keep a pin of v1 while %s has a use for it (%#)', (name, lock, stays) => {
    const { after } = repository({
      'package.json': manifest({ overrides: { [V1]: '1.26.0' } }, { outer: '1' }),
      [name]: lock,
    });
    expect(V1 in JSON.parse(after['package.json']).overrides).toBe(stays);
  });

  test('spell out a nested reference to v1', () => {
    const { after } = repository({ 'package.json': manifest({ overrides: { other: { [V1]: `$${V1}` } } }) });
    expect(JSON.parse(after['package.json']).overrides).toEqual({ other: { [V1]: '^1.32.3' } });
  });
});

test.each([
  [{ 'package.json': manifest({}, { [V1]: `patch:${V1}@npm%3A1.29.0#~/.yarn/patches/sdk.patch` }) }],
  [{ 'package.json': manifest({ patchedDependencies: { [`${V1}@1.29.0`]: 'fixes/a.patch' } }) }],
  [{ 'pnpm-workspace.yaml': `patchedDependencies:\n  '${V1}': fixes/a.patch\n` }],
])('a patch of v1 keeps the code on v1 (%#)', (files) => {
  const { plan, todo } = repository(files);
  expect(todo).toMatchObject([{ rule: 'patches' }]);
  expect(plan.changes).toEqual([]);
});

test.each([
  ['site/index.html', `<pre>import { Client } from '${V1}/client/index.js';</pre>`],
  ['App.vue', `<script setup>\n// import { Client } from '${V1}/client/index.js';\n</script>`],
  ['scan.js', `import './index.js';\nexport const usesMcp = (code) => code.includes('${V1}/server');`],
])('%s only shows v1, and keeps nothing on it', (path, text) => {
  const { after, todo } = repository({ [path]: text });
  expect(todo).toEqual([]);
  expect(after['index.js']).not.toBe(SERVER);
  expect(after['package.json']).not.toContain(V1);
});

test('a type that is spelled out inside another rewrite leaves no import of v1', () => {
  const { after, todo } = repository({
    'tools.ts': `import type { ToolCallback } from '${V1}/server/mcp.js';
import type { ZodRawShapeCompat } from '${V1}/server/zod-compat.js';
export type Run = ToolCallback<ZodRawShapeCompat>;
`,
  });
  expect(todo).toEqual([]);
  expect(after['tools.ts']).not.toContain(V1);
});

test('zod that only v1 installed for shipped code becomes a dependency', () => {
  const { after } = repository({
    'package.json': JSON.stringify({ dependencies: { [V1]: '^1.20.0' }, devDependencies: ZOD_3 }),
    'index.js': ON_ZOD_3,
  });
  expect(JSON.parse(after['package.json']).dependencies).toMatchObject(ZOD_3);
});

test("a client's files take shared types from the client package, though the project has a server", () => {
  const { after } = repository({
    'client.js': `import './errors.js';\nexport { Client } from '${V1}/client/index.js';\n`,
    'errors.js': `export { isInitializeRequest } from '${V1}/types.js';\n`,
  });
  expect(after['errors.js']).toContain('@modelcontextprotocol/client');
});

test('the type check sees zod 4 where the new range is a pin', () => {
  const tool = "server.tool('a', { a: z.string() }, async ({ a }) => ({ content: [{ type: 'text', text: a }] }));";
  const { after } = repository(
    { 'package.json': manifest({}, { zod: '3.25.76' }), 'tools.ts': `import { z } from 'zod';\n${SERVER}${tool}\n` },
    { typecheck: true },
  );
  expect(JSON.parse(after['package.json']).dependencies.zod).toBe('4.2.0');
});

test('with nothing installed, an error that the code had on v1 is not taken for a new one', () => {
  const { todo } = repository({ 'old.ts': `${SERVER}server.missing();\n` }, { typecheck: true, installed: false });
  expect(todo).toEqual([]);
});

test('an alias of v1 beside the SDK itself is left alone', () => {
  const { after, todo } = repository({
    'package.json': manifest({ devDependencies: { 'old-sdk': `npm:${V1}@1.10.0` } }),
    'old.test.js': "import './index.js';\nexport { Client } from 'old-sdk/client/index.js';\n",
  });
  expect(todo).toEqual([]);
  expect(after['index.js']).not.toBe(SERVER);
});

test('a build that renames its output holds a file that would gain its first import', () => {
  const scripts = { build: 'cp *.js out && mv out/index.js out/index.mjs' };
  const files = { 'package.json': manifest({ scripts }, ZOD_3), 'index.js': ON_ZOD_3 };
  expect(repository(files).after).toEqual(files);
});
