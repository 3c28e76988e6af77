import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  createFolder,
  LOOK_ALIKE,
  migrated,
  NOTES,
  NOTES_ON_ZOD_3,
  readFiles,
  writeFiles,
} from '../front-ends/projects.js';
import { startEditor } from './editor.js';

const SEARCH = 'src/search.ts';

test('diagnostics follow the unsaved buffer, with positions that are right after an emoji', async () => {
  const editor = await startEditor(createFolder(NOTES));
  const [{ range, source }] = await editor.type(SEARCH, NOTES[SEARCH]);
  expect(source).toBe('mcp-migrate');
  expect(NOTES[SEARCH].split('\n')[range.start.line].slice(range.start.character)).toMatch(/^(server\.)?tool\(/);
  const [moved] = await editor.type(SEARCH, `\n${NOTES[SEARCH].replace('🔎', '🔎🔎')}`);
  expect(moved.range.start).toEqual({ line: range.start.line + 1, character: range.start.character + 2 });
  expect(await editor.type(SEARCH, 'export {};\n')).toEqual([]);
});

test('an unsaved edit in one file decides what a call in another is', async () => {
  const editor = await startEditor(createFolder(NOTES));
  for (const [path, text] of Object.entries(LOOK_ALIKE)) await editor.type(path, text);
  expect(await editor.type(SEARCH, NOTES[SEARCH])).toEqual([]);
});

test('a quick fix removes its own diagnostic, and is offered only there', async () => {
  const editor = await startEditor(createFolder(NOTES));
  const before = await editor.type(SEARCH, NOTES[SEARCH]);
  const top = { line: 0, character: 0 };
  expect(await editor.actions(SEARCH, 'quickfix', { start: top, end: top })).toEqual([]);
  const [fix] = await editor.actions(SEARCH, 'quickfix', before[0].range);
  const text = editor.applied(NOTES, fix.edit)[SEARCH];
  expect(text).toContain("server.registerTool('search'");
  expect((await editor.type(SEARCH, text)).map(({ message }) => message)).not.toContain(fix.diagnostics[0].message);
});

test.each([SEARCH, 'src/take note.ts'])('fixAll migrates just %s, and names the manifest', async (path) => {
  const editor = await startEditor(createFolder(NOTES), { capabilities: {} });
  await editor.type(path, NOTES[path]);
  const [{ kind, title, edit, command }] = await editor.actions(path, 'source.fixAll.mcp-migrate');
  expect([kind, title]).toEqual(['source.fixAll.mcp-migrate', expect.stringContaining('package.json')]);
  expect(editor.applied(NOTES, edit)).toEqual({ ...NOTES, [path]: migrated()[path] });
  await editor.request('workspace/executeCommand', command);
  expect(editor.messages).toEqual([{ type: 2, message: expect.stringMatching(/^package.json.* must change too/) }]);
});

test('a file that needs a new file is left to the package edit, which creates it', async () => {
  const root = createFolder(NOTES_ON_ZOD_3);
  const editor = await startEditor(root, { options: { zod: 'keep' } });
  expect((await editor.type(SEARCH, NOTES[SEARCH])).at(-1).message).toContain('needs a new file');
  const [fixAll] = await editor.actions(SEARCH, 'source.fixAll.mcp-migrate');
  expect([fixAll.edit, fixAll.disabled.reason]).toEqual([undefined, expect.stringContaining('needs a new file')]);
  const [{ edit }] = await editor.actions(SEARCH, 'refactor');
  expect(editor.applied(NOTES_ON_ZOD_3, edit)).toEqual(migrated(NOTES_ON_ZOD_3, ['--zod', 'keep']));
  expect(readFiles(root)).toEqual(NOTES_ON_ZOD_3);
});

test('the package edit fits files that changed on disk unannounced, in a project opened through a link', async () => {
  const root = createFolder(NOTES);
  const link = join(createFolder(), 'link');
  symlinkSync(root, link);
  const editor = await startEditor(link);
  await editor.type(SEARCH, NOTES[SEARCH]);
  writeFiles(root, { 'src/server.ts': `// Licence\n${NOTES['src/server.ts']}`, 'src/more.ts': NOTES['src/server.ts'] });
  const [{ edit }] = await editor.actions(SEARCH, 'refactor.rewrite');
  expect(editor.applied(readFiles(root), edit)).toEqual(migrated(readFiles(root)));
});

test('in a workspace, the package edit leaves the other members alone', async () => {
  const member = (name: string) =>
    Object.entries(NOTES).map(([path, text]) => [`${name}/${path}`, text.replace('"notes"', `"${name}"`)]);
  const files = Object.fromEntries([['package.json', '{"workspaces":["a","b"]}'], ...member('a'), ...member('b')]);
  const editor = await startEditor(createFolder(files));
  await editor.type(`a/${SEARCH}`, NOTES[SEARCH]);
  const [{ edit }] = await editor.actions(`a/${SEARCH}`, 'refactor.rewrite');
  const result = editor.applied(files, edit);
  expect(result).toMatchObject(Object.fromEntries(member('b')));
  expect(result['a/package.json']).not.toContain('@modelcontextprotocol/sdk');
});

test('saving with source.fixAll migrates nothing, and a menu or the full name does', async () => {
  const editor = await startEditor(createFolder(NOTES), { options: { typecheck: false } });
  await editor.type(SEARCH, NOTES[SEARCH]);
  const offered = async (kind: string, trigger: number) =>
    (await editor.actions(SEARCH, kind, undefined, trigger)).length;
  const [invoked, onSave] = [1, 2];
  expect(await offered('source.fixAll', onSave)).toBe(0);
  expect(await offered('source.fixAll', invoked)).toBe(0);
  expect(await offered('source', onSave)).toBe(0);
  expect(await offered('source', invoked)).toBe(1);
  expect(await offered('source.fixAll.mcp-migrate', onSave)).toBe(1);
});

test('files are created and deleted only in an editor that declares it', async () => {
  const plain = await startEditor(createFolder(NOTES_ON_ZOD_3), { capabilities: {}, options: { zod: 'keep' } });
  const refused = await plain.migrate(SEARCH);
  expect([refused.edit, refused.disabled.reason]).toEqual([
    undefined,
    expect.stringContaining('adds src/zod3-adapter'),
  ]);

  const adapted = migrated(NOTES_ON_ZOD_3, ['--zod', 'keep']);
  const capable = await startEditor(createFolder(adapted), { options: { zod: 'upgrade' } });
  const result = capable.applied(adapted, (await capable.migrate(SEARCH)).edit);
  expect(result).toEqual(migrated(adapted, ['--zod', 'upgrade']));
  expect(Object.keys(result)).not.toContain('src/zod3-adapter.ts');
});

test.each([
  ['its own manifest', {}],
  ['the root', { dependencies: { '@modelcontextprotocol/sdk': '^1.25.0' } }],
])('a member with no SDK says so, where a sibling gets it from %s', async (_, root) => {
  const files = {
    'package.json': JSON.stringify({ workspaces: ['a', 'b'], ...root }),
    'a/package.json': root.dependencies ? '{"name":"a"}' : NOTES['package.json'],
    'a/server.ts': NOTES['src/server.ts'],
    'b/package.json': '{"name":"b"}',
    'b/plain.ts': NOTES['src/plain.ts'],
  };
  const { edit, summary } = await (await startEditor(createFolder(files))).migrate('b/plain.ts');
  expect([edit, summary.message]).toEqual([undefined, expect.stringContaining('b does not use the MCP SDK v1')]);
});
