// A bundle of its own: only projects with several packages need these parsers.
import { existsSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import { foldersUpFrom } from '../workspace/find-root.js';

async function memberGlobs(folder: string): Promise<string[]> {
  const read = (name: string): string => new TextDecoder().decode(readFileSync(join(folder, name)));
  if (existsSync(join(folder, 'pnpm-workspace.yaml'))) {
    const { parseDocument } = await import('yaml');
    return parseDocument(read('pnpm-workspace.yaml')).toJS()?.packages ?? [];
  }
  const { workspaces = [] } = existsSync(join(folder, 'package.json')) ? JSON.parse(read('package.json')) : {};
  return Array.isArray(workspaces) ? workspaces : (workspaces?.packages ?? []);
}

/** Where the install for each package is run: in the workspace that lists it, or else in its own folder. */
export async function installFolders(root: string, packages: string[]): Promise<string[]> {
  const matchers = new Map<string, (path: string) => boolean>();
  const ownerOf = async (member: string): Promise<string> => {
    for (const folder of foldersUpFrom(member)) {
      if (!matchers.has(folder) && folder !== member) {
        const globs = (await memberGlobs(folder)).map((glob) => glob.replace(/(?<=^!?)\.\/|\/$/g, '')).filter(Boolean);
        const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
        const listed = globs.filter((glob) => !glob.startsWith('!'));
        matchers.set(folder, picomatch(listed, { ignore }));
      }
      if (matchers.get(folder)?.(relative(folder, member).replaceAll(sep, '/'))) return folder;
      if (folder === root) break;
    }
    return member;
  };
  const folders = new Set<string>();
  for (const member of packages) folders.add(await ownerOf(member));
  return [...folders];
}
