import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import {
  BIN,
  createFolder,
  ENV,
  type Files,
  migrated,
  NOTES,
  NOTES_ON_ZOD_3,
  readFiles,
} from '../front-ends/projects.js';

const SEARCH = 'src/search.ts';

function edited(files: Files) {
  return { ...files, [SEARCH]: `// unsaved 😀\n${files[SEARCH]}` };
}

function runAction(kind: string, files: Files, zod?: string) {
  const [root, home] = [createFolder(files), createFolder()];
  const script = fileURLToPath(new URL('neovim.lua', import.meta.url));
  const env = { ...ENV, XDG_STATE_HOME: home, NODE: process.execPath, MCP_MIGRATE: BIN, ACTION: kind, ZOD: zod };
  const run = spawnSync('nvim', ['--clean', '--headless', '-n', '-l', script], { cwd: root, env, encoding: 'utf8' });
  expect(run.status, run.error?.message ?? run.stderr).toBe(0);
  expect(run.stdout, 'the underlined text').toMatch(/^(server\.)?tool/);
  return readFiles(root);
}

test('a quick fix gives a call that works on v1 as well, and changes nothing else', () => {
  const fixed = edited(NOTES)[SEARCH].replace(
    "tool('search', 'Find notes 📝', { query: z.string() }",
    "registerTool('search', { description: 'Find notes 📝', inputSchema: { query: z.string() } }",
  );
  const files = runAction('quickfix', NOTES);
  const withoutLayout = (text: string) => text.replace(/[\s,]/g, '');
  expect(withoutLayout(files[SEARCH])).toBe(withoutLayout(fixed));
  expect({ ...files, [SEARCH]: NOTES[SEARCH] }).toEqual(NOTES);
});

test('fixAll migrates the unsaved buffer', () => {
  const expected = { ...NOTES, [SEARCH]: migrated(edited(NOTES))[SEARCH] };
  expect(runAction('source.fixAll.mcp-migrate', NOTES)).toEqual(expected);
});

test('"Migrate this package" also edits closed files and the manifest, and creates the new file', () => {
  expect(runAction('refactor.rewrite', NOTES_ON_ZOD_3, 'keep')).toEqual(
    migrated(edited(NOTES_ON_ZOD_3), ['--zod', 'keep']),
  );
});
