import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { UsageError } from '../core/usage-error.js';
import { foldersUpFrom } from '../workspace/find-root.js';

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Where a write to `path` lands once links are followed. Throws if that is not among the project's own files. */
export function writablePath(root: string, path: string): string {
  const absolute = join(root, path);
  let real = absolute;
  for (const existing of foldersUpFrom(absolute)) {
    if (!existsSync(existing)) continue;
    real = realpathSync.native(existing) + absolute.slice(existing.length);
    break;
  }
  const realRoot = realpathSync.native(root);
  if (!isInside(realRoot, real) || real.slice(realRoot.length).toLowerCase().split(sep).includes('.git')) {
    throw new UsageError(`${path} leads outside the project, to ${real}`);
  }
  return real;
}
