import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpFrom } from './find-root.js';

/** The top of the nearest git work tree around `folder`. */
export function repositoryOf(folder: string): string | undefined {
  for (const candidate of foldersUpFrom(folder)) if (existsSync(join(candidate, '.git'))) return candidate;
  return undefined;
}
