// Installed packages as Node finds them: through links, and also above the project's root.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpFrom } from './find-root.js';
import { declaredIn, type Manifest } from './package.js';

export interface Installed {
  /** With links resolved. */
  path: string;
  manifest: Manifest;
}

/** The copy of a package that code in `from` gets. */
export function findInstalled(name: string, from: string): Installed | undefined {
  for (const folder of foldersUpFrom(from)) {
    const path = join(folder, 'node_modules', name);
    const manifest = join(path, 'package.json');
    if (existsSync(manifest))
      return { path: realpathSync(path), manifest: JSON.parse(new TextDecoder().decode(readFileSync(manifest))) ?? {} };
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
