import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  createRepository,
  type Files,
  git,
  migrated,
  NOTES_ON_ZOD_3,
  readFiles,
  runCli,
} from '../front-ends/projects.js';

const FLAGS = ['--zod', 'keep'];
const CLEAN: Files = {
  ...mapTexts(NOTES_ON_ZOD_3, (text) => text.replace(/[\uFEFF\r]/g, '')),
  'tsconfig.json': '{\n  "compilerOptions": { "paths": { "@app/*": ["./src/*"] } }\n}\n',
  'src/aliased.ts': `import { z } from 'zod';
import { server } from '@app/server';

server.tool(
  'count',
  'Count notes',
  {
    tag: z.string(),
  },
  async () => ({ content: [] }),
);
`,
};

function mapTexts(files: Files, change: (text: string) => string): Files {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));
}

const withMark = (text: string) => `\uFEFF${text}`;
const withCrlf = (text: string) => text.replaceAll('\n', '\r\n');
const withTabs = (text: string) => text.replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2));

test.each([
  ['a byte order mark', withMark],
  ['CRLF', withCrlf],
  ['tabs', withTabs],
  ['all three', (text: string) => withMark(withCrlf(withTabs(text)))],
])('sources, manifest and tsconfig with %s get the same migration, in their own format', (_, save) => {
  const expected = mapTexts(migrated(CLEAN, FLAGS), save);
  // A new file takes the line ends and indentation of its neighbours, and needs no mark.
  expected['src/zod3-adapter.ts'] = expected['src/zod3-adapter.ts'].replace('\uFEFF', '');
  expect(migrated(mapTexts(CLEAN, save), FLAGS)).toEqual(expected);
});

test('a tsconfig with comments and trailing commas still gives its paths', () => {
  const tsconfig = '// Ours\n{ "compilerOptions": { /* aliases */ "paths": { "@app/*": ["./src/*",], }, }, }\n';
  expect(migrated({ ...CLEAN, 'tsconfig.json': tsconfig })['src/aliased.ts']).toContain('registerTool');
});

test('spaces and Unicode in paths work for the run and its diff', () => {
  const moved = (files: Files) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [`mes nötes 📝 [1]/${path.replace('aliased', 'ノート (2)')}`, text]),
    );
  const [written, patched] = [createRepository(moved(CLEAN)), createRepository(moved(CLEAN))];
  expect(runCli(written, ['mes nötes 📝 [1]', ...FLAGS]).status).toBe(0);
  git(patched, ['apply'], runCli(patched, ['--dry-run', ...FLAGS]).stdout);
  expect(readFiles(written)).toEqual(moved(migrated(CLEAN, FLAGS)));
  expect(readFiles(patched)).toEqual(readFiles(written));
});

test('a script keeps its mode and its shebang', () => {
  const root = createRepository({ ...CLEAN, 'src/index.ts': `#!/usr/bin/env node\n${CLEAN['src/index.ts']}` });
  chmodSync(join(root, 'src/index.ts'), 0o750);
  git(root, ['commit', '-qam', 'Make it a script']);
  expect(runCli(root).status).toBe(0);
  expect(readFiles(root)['src/index.ts']).toBe(`#!/usr/bin/env node\n${migrated(CLEAN)['src/index.ts']}`);
  expect(statSync(join(root, 'src/index.ts')).mode & 0o777).toBe(0o750);
});
