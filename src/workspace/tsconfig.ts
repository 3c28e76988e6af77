import { posix } from 'node:path';
import { foldersFrom, readJson } from './package.js';
import type { Workspace } from './workspace.js';

/** What module resolution needs of a tsconfig.json. All paths are relative to the project's root. */
export interface TsConfig {
  path: string;
  paths: [pattern: string, targets: string[]][];
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
}

interface RawConfig {
  extends?: string | string[];
  references?: { path?: string }[];
  compilerOptions?: { paths?: Record<string, string[]>; baseUrl?: string; outDir?: string; rootDir?: string };
}

function locate(workspace: Workspace, folder: string, name: string): string | undefined {
  const bases = name.startsWith('.')
    ? [posix.join(folder, name)]
    : foldersFrom(folder).map((it) => posix.join(it, 'node_modules', name));
  return bases
    .flatMap((base) => [base, `${base}.json`, `${base}/tsconfig.json`])
    .find((path) => !path.startsWith('..') && workspace.read(path));
}

export function readTsConfig(workspace: Workspace, path: string, seen: string[] = []): TsConfig {
  const raw = (seen.includes(path) ? undefined : readJson<RawConfig>(workspace, path)) ?? {};
  const folder = posix.dirname(path);
  const load = (name: string | undefined): TsConfig[] => {
    const found = typeof name === 'string' ? locate(workspace, folder, name) : undefined;
    return found ? [readTsConfig(workspace, found, [...seen, path])] : [];
  };
  const config: TsConfig = Object.assign({ paths: [] }, ...[raw.extends ?? []].flat().flatMap(load), { path });
  const options = raw.compilerOptions ?? {};
  for (const key of ['baseUrl', 'outDir', 'rootDir'] as const) {
    const value = options[key];
    if (typeof value === 'string') config[key] = posix.join(folder, value).replace(/\/$/, '');
  }
  const base = config.baseUrl ?? folder;
  if (options.paths)
    config.paths = Object.entries(options.paths).map(([pattern, targets]) => [
      pattern,
      [targets].flat().map((it) => posix.join(base, it)),
    ]);
  // A config that only lists others, as Vite's does, leaves the aliases to them.
  if (config.paths.length === 0)
    config.paths = (raw.references ?? []).flatMap((it) => load(it.path)).flatMap((it) => it.paths);
  return config;
}
