import { dirname, relative, resolve, sep } from 'node:path';
import { findRoot } from '../workspace/find-root.js';
import { nearestExisting, realPathOf } from '../workspace/project-path.js';

/** The project around a file, which need not be on disk yet, and the file's path in that project's plan. */
export function locateFile(file: string): { root: string; path: string } {
  const real = realPathOf(resolve(file));
  const root = findRoot([nearestExisting(dirname(real))]);
  return { root, path: relative(root, real).replaceAll(sep, '/') };
}
