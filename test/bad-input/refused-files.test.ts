import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createFolder, migrated, NOTES, readFiles, runCli } from '../front-ends/projects.js';

const USES_SDK = NOTES['src/server.ts'];
const SMALL_HEAP = { env: { NODE_OPTIONS: '--max-old-space-size=1024' } };
const DEEP = 20_000;

function runWith(bytes: string | Buffer, path = 'src/bad.ts') {
  const root = createFolder(NOTES);
  writeFileSync(join(root, path), bytes);
  const run = runCli(root, [], SMALL_HEAP);
  expect(run.stderr).toBe('');
  expect(readFileSync(join(root, path)).equals(Buffer.from(bytes)), 'left byte for byte').toBe(true);
  const files = readFiles(root);
  expect(files['src/search.ts'], 'the other files go on').toBe(migrated()['src/search.ts']);
  return { ...run, manifest: files['package.json'] };
}

test.each([
  ['a syntax error', `${USES_SDK}const broken = (;\n`, /syntax error.*\n +src\/bad\.ts:4:17/],
  ['conflict markers', `<<<<<<< ours\n${USES_SDK}=======\n>>>>>>> theirs\n`, /conflict marker.*\n +src\/bad\.ts:1:1/],
  ['Latin-1', Buffer.from(`${USES_SDK}// café\n`, 'latin1'), /not valid UTF-8.*\n +src\/bad\.ts:4:7/],
  ['UTF-16', Buffer.from(`\uFEFF${USES_SDK}`, 'utf16le'), /not valid UTF-8.*\n +src\/bad\.ts:1:1/],
  ['UTF-16 with no mark', Buffer.from(USES_SDK, 'utf16le'), /not valid UTF-8.*\n +src\/bad\.ts:1:/],
  ['a syntax error and only a v1 call', `${NOTES['src/search.ts']}}\n`, /syntax error.*\n +src\/bad\.ts:7:1/],
  ['40 MB', USES_SDK + 'export function f(a){return[a,1]};'.repeat(1_200_000), /over the limit.*\n +src\/bad\.ts/],
  ['deep brackets', `${USES_SDK}${'['.repeat(DEEP)}${']'.repeat(DEEP)};`, /nests deeper.*\n +src\/bad\.ts/],
  ['deep functions', `${USES_SDK}${'() => {'.repeat(DEEP)}${'}'.repeat(DEEP)};`, /nests deeper.*\n +src\/bad\.ts/],
  ['a long chain', `${USES_SDK}server${'.next()'.repeat(DEEP)};`, /nests deeper.*\n +src\/bad\.ts/],
])('a file with %s is named and left, and v1 stays declared', (_, bytes, message) => {
  const { status, stdout, manifest } = runWith(bytes);
  expect(stdout).toMatch(message);
  expect(manifest).toContain('"@modelcontextprotocol/sdk"');
  expect(status).toBe(1);
});

test.each([
  ['a syntax error', 'const broken = (;\n'],
  ['Latin-1', Buffer.from('// café\n', 'latin1')],
  ['40 MB', 'function f(a){return[a,1]};'.repeat(1_500_000)],
])('a file with %s and nothing of the SDK is not mentioned', (_, bytes) => {
  const { status, stdout, manifest } = runWith(bytes, 'src/bad.js');
  expect([status, manifest]).toEqual([0, migrated()['package.json']]);
  expect(stdout).not.toContain('bad.js');
});

test.each([
  ['brackets', `${'['.repeat(400)}${']'.repeat(400)};`],
  ['a sum', `export const sum = 1${' + 1'.repeat(900)};`],
])('nesting within the limit is migrated: %s', (_, code) => {
  const { 'src/deep.ts': text } = migrated({ ...NOTES, 'src/deep.ts': USES_SDK + code });
  expect(text).toBe(migrated()['src/server.ts'] + code);
});

test('a project that does not fit in memory is exit 2, with a message and no crash', () => {
  const large = Array.from({ length: 40 }, (_, index) => [
    `src/part${index}.ts`,
    USES_SDK + 'f(a,[b,1]);'.repeat(20_000),
  ]);
  const root = createFolder({ ...NOTES, ...Object.fromEntries(large) });
  const { status, stderr } = runCli(root, [], { env: { NODE_OPTIONS: '--max-old-space-size=128' } });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: Out of memory.*--max-old-space-size/)]);
});
