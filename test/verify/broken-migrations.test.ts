import { describe, expect, test } from 'vitest';
import { edit, fixture, Project, statuses } from './project.js';

const [before, after] = [fixture('shop-v1.mjs'), fixture('shop-v2.mjs')];
const RECEIVED = ', as the handler receives it';

test('a right migration is the same, and the expected differences are counted', async () => {
  const result = await Project.migrated(before, after).compare();
  expect(result).toMatchObject({ verdict: 'same', differences: [], notChecked: [], sdk: { before: 1, after: 2 } });
  expect(statuses(result)).toEqual({ types: 'not-checked', surface: 'passed', behaviour: 'passed', wire: 'passed' });
  expect(result.expected).toMatchObject({ execution: 3, $schema: 4 });
});

// What is broken, the edit that breaks it, and the difference that must name it.
const BREAKS = [
  ['a tool is lost', "'status'", "'state'", { subject: 'tool status', field: 'listed', before: true, after: false }],
  ['an annotation is lost', 'readOnlyHint: true', '', { field: 'annotations.readOnlyHint', before: true }],
  ['a description changes', 'Finds goods', 'Finds', { subject: 'tool search', field: 'description', after: 'Finds' }],
  [
    "an argument's description is lost",
    ".describe('What to look for')",
    '',
    { field: 'inputSchema.properties.query.description' },
  ],
  ['a default changes', 'default(10)', 'default(20)', { field: `limit${RECEIVED}`, before: 10, after: 20 }],
  ['an inner default is lost', 'prefault({})', 'default({})', { field: `filter.inStock${RECEIVED}`, before: true }],
  [
    'a bound is loosened',
    'max(50)',
    'max(500)',
    { field: 'limit', after: 'accepted', request: { params: { arguments: { limit: 51 } } } },
  ],
  ['a list is bounded more tightly', 'max(3)', 'max(2)', { check: 'behaviour', field: 'tags', before: 'accepted' }],
  ['trim() is lost', 'trim().min(1)', 'min(1)', { field: `query${RECEIVED}`, before: 'Sample', after: '  Sample ' }],
  ['toLowerCase() is lost in a list', '.toLowerCase()', '', { field: `tags[0]${RECEIVED}`, before: 'sample' }],
  ['a transform is lost', '.transform((text) => new Date(text))', '', { field: `day${RECEIVED}`, after: '2024-02-29' }],
  [
    'coercion is lost',
    'z.coerce.number()',
    'z.number()',
    { subject: 'tool order', field: 'count', before: 'accepted' },
  ],
  ['loose ids are now refused', 'z.guid()', 'z.uuid()', { subject: 'tool order', field: 'id', before: 'accepted' }],
  ['strict() is lost', '.strict()', '', { field: 'address.unknownKey', after: 'accepted' }],
  [
    'an enum value is lost',
    "'price', 'name'",
    "'price'",
    { field: 'inputSchema.properties.sort.enum', after: ['price'] },
  ],
  ['the output schema is lost', 'outputSchema: z.object({ total: z.number() }),', '', { field: 'outputSchema' }],
  ['the list crashes', 'z.iso.date()', 'z.date()', { field: 'tools/list', after: expect.stringContaining('Date') }],
  [
    'the context moves into the arguments',
    '{ inputSchema: z.object({}) }',
    '{}',
    { subject: 'tool status', field: 'handler' },
  ],
  ['the instructions are lost', "instructions: 'Search first.'", '', { subject: 'server', field: 'instructions' }],
  [
    "a prompt's trim() is lost",
    'z.string().trim(), ()',
    'z.string(), ()',
    { subject: 'prompt gift', field: `person${RECEIVED}` },
  ],
  ['a completion is lost', "() => ['Ada'])", "() => ['Ada']).describe('')", { field: 'completion of person' }],
  ["a resource's type is lost", "mimeType: 'text/plain'", '', { subject: 'resource shop://hours', field: 'mimeType' }],
  ['a template has no config', '}), {}, read', '}), read', { subject: 'template shop://items/{id}', field: 'uri' }],
  ['stdout is polluted', 'await server', "console.log('up');\nawait server", { check: 'wire', after: 'up\n' }],
] as const;

describe('a broken migration is caught and named', () => {
  test.concurrent.for(BREAKS)('%s', async ([, old, replacement, difference]) => {
    const result = await Project.migrated(before, edit(after, old, replacement)).compare();
    expect(result).toMatchObject({ verdict: 'differs', exitCode: 1 });
    const named = result.differences.find(
      ({ field, check }) => field === difference.field || (!difference.field && check === difference.check),
    );
    expect(named, JSON.stringify(result.differences)).toMatchObject(difference);
  });
});

test('a low-level server is compared on every page, and its handlers are reported as not checked', async () => {
  const [paged, migrated] = [fixture('paged-v1.mjs'), fixture('paged-v2.mjs')];
  const same = await Project.migrated(paged, migrated).compare();
  expect(same.verdict).toBe('same');
  expect(statuses(same)).toMatchObject({ surface: 'passed', behaviour: 'not-checked' });
  expect(same.notChecked).toEqual([expect.stringContaining('tool first, tool last')]);

  const loosened = edit(
    migrated,
    "name: 'last', inputSchema",
    "name: 'last', inputSchema: { ...inputSchema, additionalProperties: true }",
  );
  expect((await Project.migrated(paged, loosened).compare()).differences).toMatchObject([
    { subject: 'tool last', field: 'inputSchema.additionalProperties', request: { params: { cursor: '2' } } },
  ]);
});

test('a method that has lost its handler is named', async () => {
  const handled = `import { SubscribeRequestSchema } from '@modelcontextprotocol/sdk/types.js';
    ${edit(before, 'await server', 'server.server.setRequestHandler(SubscribeRequestSchema, () => ({}));\nawait server')}`;
  expect((await Project.migrated(handled, after).compare()).differences).toMatchObject([
    { subject: 'method resources/subscribe', field: 'has a handler', before: true, after: false },
  ]);
});

test('a refinement is fed the values that it is there to refuse', async () => {
  const withTool = (server: string, refined: boolean) => {
    const refine = (test: string) => (refined ? `.refine(${test}, 'Not allowed')` : '');
    const shape = `{
      path: z.string()${refine("(it) => !it.includes('..')")},
      user: z.string()${refine('isFree')},
      query: z.string()${refine('(it) => !/drop\\s+table/.test(it)')},
      port: z.number()${refine('(it) => it !== 22')},
    }`;
    const tool = `server.registerTool('open', { inputSchema: z.object(${shape}) }, () => {});`;
    return `const TAKEN = ['root'];\nconst isFree = (it) => !TAKEN.includes(it);\n${edit(server, 'await server', `${tool}\nawait server`)}`;
  };
  const { differences } = await Project.migrated(withTool(before, true), withTool(after, false)).compare();
  expect(differences.map(({ field, after }) => [field, after])).toEqual(
    ['path', 'user', 'query', 'port'].map((field) => [field, 'accepted']),
  );
});

test('text, Markdown and JSON show the same difference, and text stays text', async () => {
  const project = Project.migrated(before, edit(after, 'Finds goods', 'a|b `c` \\u001b[31m'));
  const [text, markdown] = await Promise.all(
    ['text', 'markdown'].map((format) => project.run('verify', '--against', 'HEAD', '--format', format)),
  );
  expect(text.stdout).toContain(
    'tool search: description\n  before   "Finds goods"\n  after    "a|b `c` \\u001b[31m"\n  request  tools/list\n',
  );
  expect(markdown.stdout).toContain(
    '| `tool search` | `description` | `"Finds goods"` | `` "a\\|b `c` \\u001b[31m" `` | `tools/list` |',
  );
  expect([text.status, markdown.status]).toEqual([1, 1]);
});
