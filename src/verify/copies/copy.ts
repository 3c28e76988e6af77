import { isAbsolute, join, relative } from 'node:path';
import type { Project } from '../../workspace/project.js';

/** One version of the project, laid out in the scratch folder. */
export interface Copy {
  /** The folder of the real project. */
  source: string;
  root: string;
  /** The files of the copy that the ignore rules let through. */
  project: Project;
  /** The other files that were copied, relative to the root. */
  ignored: string[];
  /** It is from git, so its lockfile counts for more than what is installed now. */
  isRevision: boolean;
}

export function isInstalledPath(path: string): boolean {
  return /(^|[\\/])node_modules($|[\\/])/.test(path);
}

/** Where `path` is in the copy, if it is one of the project's own. */
export function counterpartOf(path: string, { source, root }: Pick<Copy, 'source' | 'root'>): string | undefined {
  const inside = relative(source, path);
  return isAbsolute(inside) || /^\.\.($|[\\/])/.test(inside) || isInstalledPath(inside)
    ? undefined
    : join(root, inside);
}

export function filesIn({ root, project, ignored }: Copy): string[] {
  return [...project.workspace.paths, ...ignored].map((path) => join(root, path));
}
