import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import * as prettier from 'prettier';
import { writeFiles } from '../rules/migrate.js';

export const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { store } from './store.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.tool('find', 'Finds an item', { day: z.string().datetime() }, async ({ day }) => {
  if (!store.has(day)) throw new McpError(ErrorCode.InvalidParams, 'There is none');
  return { content: [{ type: 'text', text: day }] };
});

server.tool('ping', async () => ({ content: [] }));

await server.connect(new StdioServerTransport());
`;

/** A project on zod 3 whose migration changes a source and the manifest, and adds the adapter. */
export function project(files = {}, manifest = {}) {
  const dependencies = { '@modelcontextprotocol/sdk': '^1.25.0', zod: '^3.25.76' };
  return {
    'package.json': `${JSON.stringify({ name: 'shop', type: 'module', dependencies, ...manifest }, null, 2)}\n`,
    'src/server.ts': SERVER,
    'src/store.ts': 'export const store = new Set<string>();\n',
    ...files,
  };
}

async function onDisk(files, work) {
  const cwd = mkdtempSync(join(tmpdir(), 'mcp-migrate-'));
  try {
    writeFiles(cwd, files);
    await work(cwd);
    return Object.fromEntries(Object.keys(files).map((path) => [path, readFileSync(join(cwd, path), 'utf8')]));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function byPrettier(files) {
  return onDisk(files, async (cwd) => {
    for (const [path, text] of Object.entries(files)) {
      const filepath = join(cwd, path);
      const { ignored, inferredParser } = await prettier.getFileInfo(filepath, {
        ignorePath: join(cwd, '.prettierignore'),
      });
      if (ignored || !inferredParser || path.startsWith('.')) continue;
      const options = await prettier.resolveConfig(filepath, { editorconfig: true });
      writeFiles(cwd, { [path]: await prettier.format(text, { ...options, filepath }) });
    }
  });
}

function byProgram(name, args) {
  return (files) =>
    onDisk(files, (cwd) => {
      const { status, stderr } = spawnSync(resolve('node_modules/.bin', name), args, { cwd, encoding: 'utf8' });
      if (status !== 0) throw new Error(stderr);
    });
}

export const byBiome = byProgram('biome', ['check', '--write', '--linter-enabled=false', '.']);
export const byOxfmt = byProgram('oxfmt', []);
