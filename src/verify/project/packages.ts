import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { UsageError } from '../../plan/usage-error.js';
import { foldersUpFrom } from '../../workspace/find-root.js';

type Ranges = Record<string, string>;

export interface Manifest {
  name?: string;
  version?: string;
  main?: string;
  module?: string;
  types?: string;
  bin?: string | Record<string, string>;
  exports?: unknown;
  scripts?: Record<string, string>;
  dependencies?: Ranges;
  devDependencies?: Ranges;
  peerDependencies?: Ranges;
  optionalDependencies?: Ranges;
}

/** One of the project's own packages. */
export interface Package {
  /** Relative to the root, with forward slashes; `.` for the root itself. */
  folder: string;
  manifest: Manifest;
}

export interface Installed {
  /** With links resolved. */
  path: string;
  manifest: Manifest;
}

export const V1_PACKAGE = '@modelcontextprotocol/sdk';
export const V2_PACKAGE = '@modelcontextprotocol/server';

export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

function readManifest(folder: string): Manifest {
  return JSON.parse(readText(join(folder, 'package.json'))) ?? {};
}

export function packagesIn(root: string, files: Set<string>): Package[] {
  return [...files].flatMap((path) => {
    if (posix.basename(path) !== 'package.json') return [];
    const folder = posix.dirname(path);
    try {
      return [{ folder, manifest: readManifest(join(root, folder)) }];
    } catch (error) {
      // Further down, it may be a template or a fixture.
      if (folder !== '.') return [];
      throw new UsageError(`Cannot read package.json: ${(error as Error).message}`);
    }
  });
}

export function isInside(path: string, folder: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** The innermost package that holds `path`. One with no name and no dependencies only sets the module type. */
export function ownerOf(path: string, packages: Package[]): Package | undefined {
  const isReal = ({ folder, manifest }: Package): boolean =>
    folder === '.' || !!(manifest.name ?? manifest.dependencies);
  const depthOf = ({ folder }: Package): number => (folder === '.' ? 0 : folder.length);
  return packages.filter((it) => isReal(it) && isInside(path, it.folder)).sort((a, b) => depthOf(b) - depthOf(a))[0];
}

export function declaredIn(manifest: Manifest): Ranges {
  const { peerDependencies, optionalDependencies, devDependencies, dependencies } = manifest;
  return { ...peerDependencies, ...optionalDependencies, ...devDependencies, ...dependencies };
}

/** The copy of a package that code in `from` gets. */
export function findInstalled(name: string, from: string): Installed | undefined {
  for (const folder of foldersUpFrom(from)) {
    const path = join(folder, 'node_modules', name);
    if (existsSync(join(path, 'package.json'))) return { path: realpathSync(path), manifest: readManifest(path) };
  }
  return undefined;
}

/** The folders of these packages and of all that they bring along. */
export function withDependencies(starts: Installed[]): Set<string> {
  const reached = new Map(starts.map((it) => [it.path, it]));
  for (const { path, manifest } of reached.values()) {
    for (const name of Object.keys(declaredIn({ ...manifest, devDependencies: {} }))) {
      const installed = findInstalled(name, path);
      if (installed && !reached.has(installed.path)) reached.set(installed.path, installed);
    }
  }
  return new Set(reached.keys());
}
