import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { UsageError } from '../plan/usage-error.js';
import { foldersUpFrom } from './find-root.js';

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

export function nearestExisting(absolute: string): string {
  for (const candidate of foldersUpFrom(absolute)) if (existsSync(candidate)) return candidate;
  return absolute;
}

/** Resolves links in as much of the path as exists. */
export function realPathOf(absolute: string): string {
  const existing = nearestExisting(absolute);
  return join(realpathSync(existing), absolute.slice(existing.length));
}

/** Where a write to `path` lands once links are followed. Throws if that is not among the project's own files. */
export function writablePath(root: string, path: string): string {
  const real = realPathOf(join(root, path));
  const realRoot = realpathSync(root);
  if (!isInside(realRoot, real) || real.slice(realRoot.length).toLowerCase().split(sep).includes('.git')) {
    throw new UsageError(`${path} leads outside the project, to ${real}`);
  }
  return real;
}
