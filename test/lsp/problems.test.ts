import { expect, test } from 'vitest';
import { createFolder, NOTES, runCli, WEBSOCKET, writeFiles } from '../front-ends/projects.js';
import { install } from '../rules/migrate.js';
import { PATIENT, startEditor } from './editor.js';

const [SERVER, SEARCH] = ['src/server.ts', 'src/search.ts'];
/** No rule knows of this member, so only the compiler sees that v2 lacks it. */
const TYPE_ERROR = `import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export const keys: (keyof McpServer)[] = ['resource'];
`;

test('every place that the command finds has a mark, with no file open', async () => {
  const root = createFolder({ ...NOTES, 'tools/package.json': NOTES['package.json'], 'tools/a.ts': NOTES[SERVER] });
  const { findings } = JSON.parse(runCli(root, ['--check', '--format', 'json']).stdout);
  const editor = await startEditor(root);
  const marked = () =>
    Object.entries(editor.problems).flatMap(([path, all]) =>
      all.flatMap((it) => (it.code ? `${path} ${it.code}` : [])),
    );
  expect(findings.length).toBeGreaterThan(6);
  await expect.poll(() => marked().sort(), PATIENT).toEqual(findings.map((it) => `${it.path} ${it.rule}`).sort());

  writeFiles(root, { 'tools/a.ts': 'export {};\n' });
  await editor.diskChanged();
  await editor.marks('tools/a.ts').toBe('');
});

test('a mark says what the code becomes, and has the migration as its fix', async () => {
  const editor = await startEditor(createFolder(NOTES));
  const [{ message, range }] = await editor.type(SERVER, NOTES[SERVER]);
  expect(message).toContain(
    `"Migrate this package" makes it: import { McpServer } from '@modelcontextprotocol/server';`,
  );
  const [{ title, edit }] = await editor.actions(SERVER, 'quickfix', range);
  expect(title).toBe('Migrate this package');
  expect(editor.applied(NOTES, edit)[SERVER]).not.toContain('/sdk/');
});

test('the files of a package that stays on v1 are marked', async () => {
  const editor = await startEditor(createFolder({ ...NOTES, 'src/socket.ts': WEBSOCKET }));
  await editor.marks('src/socket.ts').toContain('To do by hand');
  await editor.marks(SERVER).not.toBe('');
});

test('a broken manifest gets a mark, the other marks stay, and the command says why it cannot run', async () => {
  const editor = await startEditor(createFolder(NOTES));
  const before = await editor.type(SEARCH, NOTES[SEARCH]);
  await editor.marks(SERVER).not.toBe('');
  const broken = await editor.type('package.json', '{\n  "dependencies": ');
  expect(broken).toMatchObject([{ severity: 1, range: { start: { line: 1 } } }]);
  const [moved] = await editor.type(SEARCH, `\n${NOTES[SEARCH]}`);
  expect(moved.range.start.line).toBe(before[0].range.start.line + 1);
  expect((await editor.migrate(SEARCH)).summary.message).toContain('package.json is malformed');
  await editor.marks(SERVER).not.toBe('');
  expect((await editor.type('package.json', NOTES['package.json'])).map((it) => it.severity)).not.toContain(1);
});

test('what only the compiler finds is marked, with progress, and the mark follows the typing', async () => {
  const root = createFolder({ ...NOTES, 'src/keys.ts': TYPE_ERROR });
  install(root);
  const editor = await startEditor(root);
  await editor.marks('src/keys.ts').toContain('does not compile on v2');
  expect(editor.progress).toContainEqual({ kind: 'report', message: 'checking types' });
  const marks = await editor.type('src/keys.ts', `\n${TYPE_ERROR}`);
  expect(marks.find(({ code }) => code === 'type-errors').range.start.line).toBe(3);

  const unchecked = await startEditor(root, { options: { typecheck: false } });
  expect((await unchecked.migrate(SEARCH)).summary).toMatchObject({
    state: 'done',
    message: expect.stringContaining('Type check: off'),
  });
});

test('typing is answered during the check, and the edit fits what was typed', async () => {
  const editor = await startEditor(createFolder(NOTES));
  const answers = [];
  const migration = editor.migrate(SEARCH).finally(() => answers.push('edit'));
  await expect.poll(() => editor.progress.length, PATIENT).toBeGreaterThan(0);
  const typed = { ...NOTES, [SERVER]: `// typed\n${NOTES[SERVER]}` };
  await editor.type(SERVER, typed[SERVER]);
  answers.push('marks');
  const result = editor.applied(typed, (await migration).edit);
  expect(answers).toEqual(['marks', 'edit']);
  expect(result[SERVER]).toBe(typed[SERVER].replace('sdk/server/mcp.js', 'server'));
});
