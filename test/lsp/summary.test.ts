import { expect, test } from 'vitest';
import {
  createFolder,
  type Files,
  migrated,
  NOTES,
  NOTES_ON_ZOD_3,
  readFiles,
  writeFiles,
} from '../front-ends/projects.js';
import { startEditor } from './editor.js';

const [SEARCH, ADAPTER] = ['src/search.ts', 'src/zod3-adapter.ts'];

/** Applies the migration, but for the files that are unticked. */
async function migrate(files: Files, options: object, unticked: string[] = []) {
  const root = createFolder(files);
  const editor = await startEditor(root, { options });
  const action = await editor.migrate(SEARCH);
  const after = Object.entries(editor.applied(files, action.edit));
  writeFiles(root, Object.fromEntries(after.filter(([path]) => !unticked.includes(path))));
  return { root, editor, action, summary: await editor.summaryOfApplied(SEARCH) };
}

test.each([[[SEARCH]], [[ADAPTER]], [['package.json']], [[ADAPTER, 'package.json', 'src/take note.ts']]])(
  'with %j unticked, the summary names it, and a later run restores it',
  async (unticked) => {
    const { root, editor, summary } = await migrate(NOTES_ON_ZOD_3, { zod: 'keep' }, unticked);
    expect(summary).toMatchObject({ state: 'missing', installs: [] });
    for (const path of unticked) expect(summary.message).toContain(path);
    await editor.marks(unticked[0] === ADAPTER ? SEARCH : unticked[0]).toContain('Migrate this package');
    expect((await editor.migrate(SEARCH)).summary.installs).toEqual([{ folder: root, manager: 'npm' }]);

    const reloaded = await startEditor(root, { options: { zod: 'keep' } });
    const { edit } = await reloaded.migrate(SEARCH);
    expect(reloaded.applied(readFiles(root), edit)).toEqual(migrated(NOTES_ON_ZOD_3, ['--zod', 'keep']));
  },
);

test('a move to zod 4 is finished by a later run, if package.json was unticked', async () => {
  const { root, editor } = await migrate(NOTES_ON_ZOD_3, {}, ['package.json']);
  expect(editor.applied(readFiles(root), (await editor.migrate(SEARCH)).edit)).toEqual(migrated(NOTES_ON_ZOD_3));
});

test('an unticked file of helpers is restored from the edit that had it', async () => {
  const caller = `import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { McpError } from '@modelcontextprotocol/sdk/types.js';

export async function isUp(client: Client) {
  try {
    return Boolean(await client.ping());
  } catch (error) {
    if (error instanceof McpError) return false;
    throw error;
  }
}
`;
  const files = { ...NOTES, 'src/a.ts': caller, 'src/b.ts': caller };
  const { root, editor, summary } = await migrate(files, {}, ['src/mcp-errors.ts']);
  expect(summary.message).toContain('Missing: src/mcp-errors.ts');
  await editor.marks('src/a.ts').toContain('that file is missing');
  expect(editor.applied(readFiles(root), (await editor.migrate(SEARCH)).edit)).toEqual(migrated(files));
});

const SHARED_STATE = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { start } from 'elsewhere';

start(new McpServer({ name: 'notes', version: '1.0.0' }), new StdioServerTransport());
`;

test.each([
  ['a syntax error', `${NOTES['src/server.ts']}\nconst = ;\n`, {}],
  ['a refusal of stateless', SHARED_STATE, { stateless: true }],
])('after %s in a closed file, what is left comes first, also after a reload', async (_, text, options) => {
  const { root, summary } = await migrate({ ...NOTES, 'src/left.ts': text }, options);
  const left = {
    state: 'unfinished',
    hasPlaces: true,
    message: expect.stringMatching(/^\d places? left .*src\/left.ts/),
  };
  expect(summary).toMatchObject(left);
  const reloaded = await startEditor(root, { options });
  await reloaded.marks('src/left.ts').toContain('To do by hand');
  expect((await reloaded.migrate(SEARCH)).summary).toMatchObject(left);
});

test('the notices, the zod decision and the install are told, and the notices keep their marks', async () => {
  const files = {
    ...NOTES_ON_ZOD_3,
    'pnpm-lock.yaml': '',
    Dockerfile: 'FROM node:18\n',
    '.nvmrc': '18\n',
    'NOTES.txt': 'See @modelcontextprotocol/sdk/server/mcp.js\n',
  };
  const { root, editor, action, summary } = await migrate(files, {});
  expect(summary).toMatchObject({ state: 'done', hasPlaces: true, installs: [{ folder: root, manager: 'pnpm' }] });
  expect(summary.message).toMatch(/notices? to read\. zod: moves to zod 4/);
  const [, notice, path] = /Notices\n {2}(.*) \[.*\n {4}([^:]*)/.exec(summary.report);
  await editor.marks(path).toContain(notice);
  await editor.request('workspace/executeCommand', action.command);
  expect(editor.messages[0].message).toContain('Save all files, then run `pnpm install`');
});
