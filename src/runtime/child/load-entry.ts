import { existsSync, readFileSync } from 'node:fs';
import Module, { createRequire, register } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { foldersUpFrom } from '../../workspace/find-root.js';
import type { HostSettings } from '../messages.js';
import { adaptReads, type Compiled, type Sources } from './adapt-reads.js';
import { compileProject } from './compile-project.js';
import { wrapMethod } from './sdk-shapes.js';

const loader = Module as unknown as { _load(path: string, parent: null, isMain: boolean): unknown };

/** The build turns each `import()` that it can see into `require`, which cannot load all modules. */
const importFile = new Function('url', 'return import(url)') as (url: URL) => Promise<unknown>;

export async function enableTypeScript({ entry, compileWith, standIns }: HostSettings): Promise<void> {
  const compiled: Compiled = compileWith ? compileProject(entry, compileWith) : new Map();
  const sources: Sources = new Map(standIns ? JSON.parse(readFileSync(standIns, 'utf8')) : []);
  // These come first, so that tsx reads through them.
  adaptReads(compiled);
  wrapMethod(Module, '_resolveFilename', (_self, args, resolve) => {
    const path = resolve(...args) as string;
    return sources.get(path) ?? path;
  });
  register(new URL('./source-hook.cjs', import.meta.url), { data: { compiled, sources } });
  await importFile(pathToFileURL(createRequire(import.meta.url).resolve('tsx')));
}

function isEsModule(entry: string): boolean {
  if (/\.[cm][jt]s$/.test(entry)) return /\.m[jt]s$/.test(entry);
  const manifest = [...foldersUpFrom(dirname(entry))].map((folder) => join(folder, 'package.json')).find(existsSync);
  const type = manifest && JSON.parse(new TextDecoder().decode(readFileSync(manifest))).type;
  // With no type, Node goes by the syntax.
  return type
    ? type === 'module'
    : entry.endsWith('.js') && /^(import|export)[\s{*]/m.test(readFileSync(entry, 'utf8'));
}

/** Runs the entry as the main module, so that a `require.main` or `argv[1]` guard holds. Returns its exports. */
export async function loadEntry(entry: string, args: string[]): Promise<unknown> {
  process.argv = [process.execPath, entry, ...args];
  if (!isEsModule(entry)) return loader._load(entry, null, true);
  // Only this sets `import.meta.main`, on the releases of Node that have it. The import then gets the same instance.
  if ('typescript' in process.features) Module.runMain(entry);
  return importFile(pathToFileURL(entry));
}
