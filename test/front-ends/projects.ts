import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export type Files = Record<string, string>;

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(REPOSITORY, 'bin/mcp-migrate.js');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-migrate-test-')));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Keeps undo patches and shared plans out of the system's temporary folder, and colour out of the output. */
export const ENV = { ...process.env, TMPDIR: scratch, NO_COLOR: '1' };

export function manifest(zod = '^4.2.0', more = {}) {
  const dependencies = { '@modelcontextprotocol/sdk': '^1.25.0', zod };
  return `${JSON.stringify({ name: 'notes', type: 'module', dependencies, ...more }, null, 2)}\n`;
}

/** `src/search.ts` imports no SDK, so only a front end that plans the whole project can migrate it. */
export const NOTES: Files = {
  'package.json': manifest(),
  'src/server.ts': `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export const server = new McpServer({ name: 'notes', version: '1.0.0' });
`,
  'src/search.ts': `import { z } from 'zod';
import { server } from './server.js';

/* 🔎 */ server.tool('search', 'Find notes 📝', { query: z.string() }, async ({ query }) => ({
  content: [{ type: 'text', text: query }],
}));
`,
  'src/take note.ts': `\uFEFFimport type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export function addNote(server: McpServer) {
  server.tool('add', { text: z.string() }, async ({ text }, extra) => ({
    content: [{ type: 'text', text: extra.signal.aborted ? '' : text }],
  }));
}
`.replaceAll('\n', '\r\n'),
  'src/index.ts': `import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { addNote } from './take note.js';
import './search.js';
import { server } from './server.js';

addNote(server);
await server.connect(new StdioServerTransport());`,
  'src/plain.ts': 'export const limit = 10;\n',
};

/** With `--zod keep`, its tools need the adapter, which is a new file. */
export const NOTES_ON_ZOD_3: Files = { ...NOTES, 'package.json': manifest('^3.25.0') };

/** Puts a look-alike in the server's place. Nothing hands it to code that takes a real one. */
export const LOOK_ALIKE: Files = {
  'src/server.ts': 'export const server = { tool(..._: unknown[]) {} };\n',
  'src/index.ts': "import './search.js';\n",
};

/** A file that the migration cannot finish: v2 has no WebSocket transport. */
export const WEBSOCKET = `import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';

export const transport = new WebSocketClientTransport(new URL('ws://localhost'));
`;

export function writeFiles(root: string, files: Files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

export function createFolder(files: Files = {}) {
  const root = mkdtempSync(join(scratch, 'project-'));
  writeFiles(root, files);
  return root;
}

export function git(cwd: string, args: string[], input?: string) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'core.autocrlf=false', 'commit.gpgsign=false'];
  const flags = settings.flatMap((setting) => ['-c', setting]);
  return execFileSync('git', [...flags, ...args], { cwd, input, encoding: 'utf8', stdio: 'pipe' });
}

export function commitAll(root: string) {
  git(root, ['init', '-q']);
  git(root, ['add', '-A']);
  git(root, ['commit', '-qm', 'Save']);
  return root;
}

export function createRepository(files: Files = NOTES) {
  return commitAll(createFolder(files));
}

export function readFiles(root: string): Files {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => relative(root, join(entry.parentPath, entry.name)));
  const own = paths.filter((path) => !/(^|\/)(\.git|node_modules)\//.test(path));
  return Object.fromEntries(own.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}

export function runCli(cwd: string, args: string[] = [], options: { input?: string; env?: object } = {}) {
  const env = { ...ENV, ...options.env };
  return spawnSync(process.execPath, [BIN, ...args], { cwd, encoding: 'utf8', input: options.input, env });
}

const results = new Map<string, Files>();

/** What the command itself makes of the files: the result that every other front end must match. */
export function migrated(files: Files = NOTES, args: string[] = []) {
  const key = JSON.stringify([files, args]);
  if (!results.has(key)) {
    const root = createFolder(files);
    const { status, stdout, stderr } = runCli(root, args);
    if (status !== 0) throw new Error(`The command exited with ${status}\n${stdout}${stderr}`);
    results.set(key, readFiles(root));
  }
  return { ...results.get(key) };
}

/** The result of a front end that cannot change manifests. */
export function migratedSources(files: Files = NOTES, args: string[] = []) {
  return { ...migrated(files, args), 'package.json': files['package.json'] };
}
