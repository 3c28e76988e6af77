import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

export const DENO_CONFIGS = ['deno.json', 'deno.jsonc'];
export const MANIFESTS = ['package.json', ...DENO_CONFIGS];

export function* foldersUpFrom(start: string): Generator<string> {
  for (let folder = start; ; folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

function isWorkspaceRoot(folder: string): boolean {
  if (existsSync(join(folder, 'pnpm-workspace.yaml'))) return true;
  const manifest = join(folder, 'package.json');
  return existsSync(manifest) && /"workspaces"\s*:\s*[[{]/.test(readFileSync(manifest, 'utf8'));
}

/** The folder that holds all code that can share packages with the targets. It never lies above the repository. */
export function findRoot(targets: string[]): string {
  const folders = targets.map((target) => (statSync(target).isDirectory() ? target : dirname(target)));
  const holdsAll = (parent: string): boolean =>
    folders.every((folder) => folder === parent || folder.startsWith(parent.endsWith(sep) ? parent : parent + sep));
  const common = [...foldersUpFrom(folders[0] ?? '.')].find(holdsAll) ?? sep;
  let nearestPackage: string | undefined;
  for (const folder of foldersUpFrom(common)) {
    if (isWorkspaceRoot(folder)) return folder;
    if (MANIFESTS.some((name) => existsSync(join(folder, name)))) nearestPackage ??= folder;
    if (existsSync(join(folder, '.git'))) break;
  }
  return nearestPackage ?? common;
}
