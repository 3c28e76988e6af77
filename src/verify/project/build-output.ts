// Built files are stale or missing in a copy, so whatever names one is led to its source.
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { parseTsconfig, type TsConfigJsonResolved } from 'get-tsconfig';
import { isObject } from '../json.js';
import { isInside, type Manifest, type Package } from './packages.js';
import type { Copy } from './scratch.js';

const TYPESCRIPT = /\.([cm]?ts|tsx)$/;
const USUAL_OUTPUT = /^(dist|build|out|lib)\/((esm|cjs|src)\/)?/;

/** A tsconfig that cannot be read is for the type check to report. */
export function readTsconfig(copy: Copy, path: string): TsConfigJsonResolved | undefined {
  try {
    return parseTsconfig(join(copy.root, path));
  } catch {
    return undefined;
  }
}

/** Each output folder of the package's tsconfig files, with the folder that it may be built from. */
function layoutsOf(copy: Copy, { folder }: Package): { output: string; input: string }[] {
  const configs = [...copy.files].filter(
    (path) => posix.dirname(path) === folder && /(^|\/)tsconfig[^/]*\.json$/.test(path),
  );
  return configs.flatMap((path) => {
    const { outDir, rootDir } = readTsconfig(copy, path)?.compilerOptions ?? {};
    if (!outDir) return [];
    const inputs = rootDir ? [rootDir] : ['src', '.'];
    return inputs.map((input) => ({ output: posix.join(folder, outDir, '.'), input: posix.join(folder, input, '.') }));
  });
}

/** The file that `path` is built from, or `path` itself if that is a source. */
export function sourceOf(copy: Copy, owner: Package, path: string): string | undefined {
  const inPackage = posix.relative(owner.folder, path);
  const configured = layoutsOf(copy, owner)
    .filter(({ output }) => isInside(path, output))
    .map(({ output, input }) => posix.join(input, posix.relative(output, path)));
  const usual = USUAL_OUTPUT.test(inPackage)
    ? ['src', '.'].map((input) => posix.join(owner.folder, input, inPackage.replace(USUAL_OUTPUT, '')))
    : [];
  const withEndings = (paths: string[], endings: string[]): string[] =>
    paths.flatMap((it) => endings.map((ending) => it.replace(/\.(d\.[cm]?ts|[cm]?js)$/, '') + ending));
  const typescript = ['.ts', '.mts', '.cts', '.tsx'];
  // A `lib` folder is as often written by hand as built.
  const built = inPackage.startsWith('lib/') ? configured : [...configured, ...usual];
  return [
    ...withEndings(built, typescript),
    path,
    ...withEndings([path, ...configured, ...usual], [...typescript, '.js', '.mjs', '.cjs', '/index.ts', '/index.js']),
  ].find((candidate) => copy.files.has(candidate));
}

/** The files that a manifest names for those who import it. */
export function importTargets({ main, module, exports }: Manifest): string[] {
  const leaves = (value: unknown): string[] =>
    typeof value === 'string'
      ? [value]
      : isObject(value) || Array.isArray(value)
        ? Object.values(value).flatMap(leaves)
        : [];
  return leaves([main, module, exports]);
}

/** Puts a link to its source in place of each built file. Returns whether there was any. */
export function linkBuiltFiles(copy: Copy, owner: Package, withTypes: boolean): boolean {
  const links = new Map<string, string>();
  for (const { output, input } of layoutsOf(copy, owner)) {
    for (const path of copy.files) {
      if (!isInside(path, input) || !TYPESCRIPT.test(path) || /\.d\.[cm]?ts$/.test(path)) continue;
      const built = posix.join(output, posix.relative(input, path));
      links.set(built.replace(/tsx?$/, 'js'), path);
      links.set(built.replace(/\.([cm]?ts)x?$/, '.d.$1'), path);
    }
  }
  for (const target of [...importTargets(owner.manifest), owner.manifest.types ?? []].flat()) {
    const path = posix.join(owner.folder, target);
    const source = path.startsWith('..') ? undefined : sourceOf(copy, owner, path);
    if (source && /\.[cm]?[jt]s$/.test(path)) links.set(path, source);
  }
  const missing = [...links].filter(
    ([path]) => !copy.files.has(path) && !/^(\.\.|\/)/.test(path) && (withTypes || !TYPESCRIPT.test(path)),
  );
  for (const [path, source] of missing) {
    mkdirSync(dirname(join(copy.root, path)), { recursive: true });
    rmSync(join(copy.root, path), { force: true });
    symlinkSync(join(copy.root, source), join(copy.root, path));
  }
  return missing.length > 0;
}
