// Existing build output says nothing of the sources beside it, so a copy loses it. Whatever names it is led to its source.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { BUILT_CODE, builtFiles, outputFolders } from '../../workspace/build-output.js';
import { isInside, type Package } from '../../workspace/package.js';
import type { Copy } from './copy.js';

const DECLARATIONS = /\.d\.[cm]?ts$/;

export function removeOldOutput({ root, project, ignored }: Copy, packages: Package[]): void {
  const folders = packages.flatMap((pkg) => outputFolders(project, pkg));
  const isOutput = (path: string): boolean => BUILT_CODE.test(path) && folders.some((it) => isInside(path, it));
  const stale = [
    ...packages.flatMap((pkg) => [...builtFiles(project, pkg).keys()]),
    // With its record of the last build, tsc would think that there is nothing to write.
    ...[...ignored, ...project.workspace.paths].filter((path) => path.endsWith('.tsbuildinfo')),
    ...ignored.filter(isOutput),
  ];
  for (const path of stale) rmSync(join(root, path), { force: true });
}

/** Files in the place of built ones. They are no links, since Windows allows none to a file without Developer Mode. */
export class StandIns {
  private readonly sources = new Map<string, string>();

  constructor(private readonly copy: Copy) {}

  add(pkg: Package, withTypes: boolean): void {
    const { root, project } = this.copy;
    for (const [path, source] of builtFiles(project, pkg)) {
      if (DECLARATIONS.test(path) && !withTypes) continue;
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), this.textFor(path, source));
      this.sources.set(join(root, path), join(root, source));
    }
  }

  /** Writes down the source of each stand-in for the host, which loads that in its place. Returns the file, if any. */
  save(): string | undefined {
    if (this.sources.size === 0) return undefined;
    const file = join(this.copy.root, '..', 'stand-ins.json');
    writeFileSync(file, JSON.stringify([...this.sources]));
    return file;
  }

  remove(): void {
    for (const path of this.sources.keys()) rmSync(path, { force: true });
  }

  private textFor(path: string, source: string): string {
    if (!DECLARATIONS.test(path))
      return `throw new Error(${JSON.stringify(`${path} has not been built in this copy. --build builds it`)});\n`;
    const from = posix.relative(posix.dirname(`/${path}`), `/${source}`).replace(/tsx?$/, 'js');
    const hasDefault = /\bexport default\b|\bas default\b/.test(this.copy.project.workspace.read(source)?.text ?? '');
    const exported = hasDefault ? ['*', '{ default }'] : ['*'];
    return exported.map((what) => `export ${what} from ${JSON.stringify(`./${from}`)};\n`).join('');
  }
}
