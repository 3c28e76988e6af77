import { expect, test } from 'vitest';
import { migrate } from '../rules/migrate.js';
import { manifest, ON_ZOD_3, SERVER, V1 } from './repository.js';

const V2 = '@modelcontextprotocol/server';
const inline = (code) => code.replace(V1, `npm:${V1}@^1.25.0`).replace("'zod'", "'npm:zod@^3.25.76'");
const imports = (entries) => `${JSON.stringify({ imports: entries }, null, 2)}\n`;
const STDIO = `export { StdioServerTransport } from '${V1}/server/stdio.js';\n`;

function migrated(files) {
  const { plan, after } = migrate(files);
  expect(plan.findings.filter(({ status }) => status === 'todo')).toEqual([]);
  expect(migrate(after).plan.changes).toEqual([]);
  return after;
}

test('npm: specifiers stay so, also in a new file, and no manifest appears', () => {
  const after = migrated({ 'main.ts': inline(ON_ZOD_3) });
  expect(Object.keys(after)).toEqual(['main.ts', 'zod3-adapter.ts']);
  expect(after['main.ts']).toContain(`from 'npm:${V2}@^2.6.0'`);
  expect(after['main.ts']).toContain("from './zod3-adapter.ts'");
  expect(after['zod3-adapter.ts'].match(/from '(?!npm:)/)).toBeNull();
});

test('a file that only imports zod follows the package to zod 4', () => {
  const after = migrated({
    'main.ts': `import { shape } from './shape.ts';\n${inline(SERVER)}server.tool('a', shape, async () => ({ content: [] }));\n`,
    'shape.ts': inline("import { z } from 'zod';\nexport const shape = { n: z.string() };\n"),
  });
  expect(after['shape.ts']).toContain("'npm:zod@^4.2.0'");
});

test('deno.jsonc maps the new package, and keeps its comments', () => {
  const config = `// tasks\n${imports({ [V1]: `npm:${V1}@^1.25.0`, '@std/path': 'jsr:@std/path@1' })}`;
  const after = migrated({ 'deno.jsonc': config, 'main.ts': SERVER + STDIO });
  expect(after['deno.jsonc']).toBe(
    `// tasks\n${imports({ [V2]: `npm:${V2}@^2.6.0`, '@std/path': 'jsr:@std/path@1' })}`,
  );
});

test('an import map in a file of its own also maps the subpaths', () => {
  const after = migrated({
    'deno.json': '{ "importMap": "./maps/all.json" }',
    'maps/all.json': imports({ [`${V1}/`]: `npm:/${V1}@1.25.0/` }),
    'main.ts': SERVER + STDIO,
  });
  expect(after['maps/all.json']).toBe(imports({ [V2]: `npm:${V2}@2.6.0`, [`${V2}/`]: `npm:/${V2}@2.6.0/` }));
});

test('Deno code in a Node repository leaves package.json alone', () => {
  const root = '{ "name": "site", "engines": { "node": ">=18" }, "dependencies": { "zod": "^3.22.0" } }';
  const after = migrated({ 'package.json': root, 'functions/mcp/index.ts': inline(ON_ZOD_3) });
  expect(after['package.json']).toBe(root);
  expect(after['functions/mcp/index.ts']).not.toContain(V1);
});

test('a package for both runtimes moves in both manifests', () => {
  const after = migrated({
    'package.json': manifest(),
    'deno.json': imports({ [V1]: `npm:${V1}@1` }),
    'main.ts': SERVER,
  });
  expect(after['deno.json']).toBe(imports({ [V2]: `npm:${V2}@^2.6.0` }));
  expect(Object.keys(JSON.parse(after['package.json']).dependencies)).toEqual([V2, 'zod']);
});

test.each([
  [{ 'main.ts': SERVER.replace(V1, `https://esm.sh/${V1}@1.25.0`) }],
  [{ 'deno.json': imports({ [`${V1}/`]: `https://esm.sh/${V1}@1.25.0/` }), 'main.ts': SERVER }],
  [{ 'package.json': `{ "dependencies": { "mcp": "npm:${V1}@1" } }`, 'main.ts': SERVER.replace(V1, 'mcp') }],
])('what cannot move is reported, and nothing changes (%#)', (files) => {
  const { plan } = migrate(files);
  expect(plan.findings).toMatchObject([{ path: 'main.ts', status: 'todo' }]);
  expect(plan.changes).toEqual([]);
});
