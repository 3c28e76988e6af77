import { describe, expect, test } from 'vitest';
import { manifestOf } from '../behaviour/same-on-both.js';
import { migrate } from '../rules/migrate.js';

const projectWith = (config, rest = '', zod = '^3.25.76') => ({
  'package.json': manifestOf(undefined, { zod }),
  'main.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
const server = new McpServer({ name: 'shop', version: '1.0.0' });
const Item = z.object({ sku: z.string(), count: z.number().default(1) });
server.registerTool('sell', { ${config} }, async () => ({ content: [] }));
${rest}
`,
});
const field = (code) => `inputSchema: { a: ${code} }`;
const decisionOf = (files, options) => migrate(files, options).plan.packages[0].zod;
const todosOf = ({ plan }) => plan.findings.filter(({ status }) => status === 'todo').map(({ message }) => message);

test.each([
  ['a default with a fallback', field("z.string().default(process.env.SHOP ?? 'main')")],
  ['a default from a constant', field('z.number().max(100).default(LIMIT)'), 'const LIMIT = 5 * 10;'],
  [
    'a schema behind a function',
    field('loose(z.string())'),
    'function loose(it: z.ZodTypeAny) { return it.optional(); }',
  ],
  ['a field of another schema', field('Item.shape.sku.optional()')],
  ['an output schema without its default', 'outputSchema: Item.omit({ count: true }).shape'],
  ['a date that only the project parses', field('Item'), 'export const day = z.coerce.date().parse(0);'],
  [
    'a read of issues',
    field('Item'),
    'export const fault = Item.safeParse(1).error?.issues.map((it) => it.path.join() + it.message);',
  ],
  [
    'a schema that holds itself',
    field('Tree'),
    'const Tree: z.ZodType<unknown> = z.object({ kids: z.array(z.lazy(() => Tree)) });',
  ],
])('%s moves to zod 4', (_, config, rest) => {
  expect(decisionOf(projectWith(config, rest))).toMatchObject({ action: 'upgrade' });
});

test.each([
  ['a default that may be undefined', field('z.string().default(process.env.SHOP as string)')],
  ['a default that may be undefined', field('z.number().default(Number(process.env.COUNT))')],
  [
    '.optional() over a default',
    field('loose(z.number().default(1))'),
    'function loose(it: z.ZodTypeAny) { return it.optional(); }',
  ],
  ['.partial() over a default', field('Item.partial()')],
  ['.default() in an output schema', 'outputSchema: { items: z.array(Item) }'],
  ['a date in a schema', field('z.array(z.date())')],
  ['z.literal() of', field('z.literal(undefined)')],
  ['z.literal() of', field('z.literal(1n)')],
  ['z.preprocess()', field("z.preprocess((it) => it ?? 'a', z.string())")],
  ['a use of the context', field('z.string().superRefine((_, ctx) => void ctx.path)')],
  [
    'the `code` of a zod issue',
    field('Item'),
    'export const codes = Item.safeParse(1).error?.issues.map((it) => it.code);',
  ],
  [
    '`errors` of what may be',
    field('Item'),
    'try { Item.parse(1); } catch (error: any) { console.log(error.errors); }',
  ],
  ['where mcp-migrate cannot follow it', field('Item'), 'export function* all() { yield Item; }'],
  ['where mcp-migrate cannot follow it', field('Item'), 'declare const tag: any;\nfor (const key in Item) tag(key);'],
  ['cannot be traced', field('Item'), "declare const rest: any;\nserver.tool('other', ...rest);"],
  ['the type AnyZodObject', field('Item'), 'export type Any = z.AnyZodObject;'],
])('%s keeps zod 3', (reason, config, rest) => {
  expect(decisionOf(projectWith(config, rest))).toEqual({ action: 'adapt', reason: expect.stringContaining(reason) });
});

test.each([
  ['Form.svelte', "<script>\nimport { z } from 'zod';\n</script>"],
  ['Form.vue', "<script setup>\nimport './main';\n</script>"],
  ['main.test.ts', "import { z } from 'zod';\nexpect(() => z.string().parse(undefined)).toThrow('Required');"],
])('what %s does with zod keeps zod 3', (path, text) => {
  expect(decisionOf({ ...projectWith(field('Item')), [path]: text }).reason).toContain(path);
});

describe('a range of zod 4', () => {
  const locked = (code, version) => ({
    ...projectWith(field(code), '', '^4.1.0'),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { 'node_modules/zod': { version } } }),
  });
  test.each([
    ['z.unknown()', '4.1.13', '~4.2.0'],
    ['z.string()', '4.1.13', '^4.2.0'],
    ['z.unknown()', '4.6.7', '^4.2.0'],
  ])('with %s, locked at %s, becomes %s', (code, version, range) => {
    expect(JSON.parse(migrate(locked(code, version)).after['package.json']).dependencies.zod).toBe(range);
  });
});

describe('on a project that is behind the adapter', () => {
  const { after: adapted } = migrate(projectWith(field('z.string().ip().optional()'), 'Item.parse({});'));

  test('new code uses the same adapter, and the summary says where zod 3 is', () => {
    const added = projectWith(field('z.string()'))['main.ts'];
    const { plan } = migrate({ ...adapted, 'more.ts': added });
    expect(plan.changes.map(({ path }) => path)).toEqual(['more.ts']);
    expect(plan.packages[0].zod.reason).toBe('stays on zod 3, with the adapter in zod3-adapter.ts');
  });

  test('--zod upgrade leaves only what differs, and later runs go on reporting that until its comment goes', () => {
    const upgraded = migrate(adapted, { zod: 'upgrade' });
    expect(todosOf(upgraded)).toEqual(['zod 4 may behave differently because of .ip()']);
    const { 'zod3-adapter.ts': _, ...files } = upgraded.after;
    expect(files['main.ts']).not.toContain('Zod3');
    for (const options of [{}, { zod: 'upgrade' }]) {
      expect(todosOf(migrate(files, options))).toEqual(todosOf(upgraded));
      expect(migrate(files, options).plan.changes).toEqual([]);
    }
    expect(todosOf(migrate({ ...files, 'main.ts': files['main.ts'].replace(/\.ip\(\) \/\*.*?\*\//, '') }))).toEqual([]);
  });
});
