// Which files a package's build writes, and from which sources.
import { posix } from 'node:path';
import { closure, specifiersOf } from './import-graph.js';
import { leavesOf } from './modules.js';
import { isInside, type Package } from './package.js';
import type { Project } from './project.js';

const USUAL_FOLDERS = ['dist', 'build', 'out'];
const USUAL_OUTPUT = new RegExp(`^(${USUAL_FOLDERS.join('|')})/((esm|cjs|src)/)?`);
const TYPESCRIPT = /(?<!\.d)\.([cm]?)tsx?$/;
export const BUILT_CODE = /\.([cm]?js|d\.[cm]?ts)$/;

/** The file that `path` is built from, or `path` itself if that is a source. Output that is committed is no source. */
export function sourceOfFile(project: Project, path: string): string | undefined {
  const pkg = ownerOf(project, path);
  const entry = posix.relative(`/${pkg.folder}`, `/${path}`);
  const sourceOf = (it: string): string | undefined => project.modules.sourceOfEntry(pkg, it);
  const usual = USUAL_OUTPUT.test(entry) ? sourceOf(entry.replace(USUAL_OUTPUT, 'src/')) : undefined;
  return usual && isInside(usual, posix.join(pkg.folder, 'src')) ? usual : (sourceOf(entry) ?? usual);
}

/** The innermost package that holds a file or folder. One with no name and no dependencies only sets the module type. */
export function ownerOf(project: Project, path: string): Package {
  let pkg = project.packageOf(posix.join(path, 'package.json'));
  while (pkg.parent && !(pkg.manifest.name ?? pkg.manifest.dependencies)) pkg = pkg.parent;
  return pkg;
}

/** The code that a manifest names for others to import or run. */
function targetsOf({ manifest, folder }: Package): string[] {
  const { main, module, types, exports, bin } = manifest;
  return leavesOf([main, module, types, exports, bin])
    .map((target) => posix.join(folder, target))
    .filter((path) => BUILT_CODE.test(path) && !/^\.\.|\*/.test(path));
}

/** Each file that the package's build is known to write, with its source. */
export function builtFiles(project: Project, pkg: Package): Map<string, string> {
  // A file that the manifest names may be no more than a launcher for a built one.
  const launchedBy = (path: string): string[] => {
    const document = project.workspace.paths.has(path) ? project.workspace.read(path) : undefined;
    const specifiers = (document ? specifiersOf(document) : []).filter(
      (it) => it.startsWith('.') && BUILT_CODE.test(it),
    );
    return specifiers
      .map((it) => posix.join(path, '..', it))
      .filter((it) => isInside(it, pkg.folder) && !it.startsWith('..'));
  };
  const named = [...targetsOf(pkg).flatMap(launchedBy), ...targetsOf(pkg)].flatMap((path): [string, string][] => {
    const source = sourceOfFile(project, path);
    return source && source !== path ? [[path, source]] : [];
  });
  const { outDir = posix.join(pkg.folder, 'dist'), rootDir } = project.modules.configFor(pkg.manifestPath) ?? {};
  const layouts = [
    ...named.map((paths) => paths.map((path) => posix.dirname(path))),
    ...(rootDir ? [rootDir] : [pkg.folder, posix.join(pkg.folder, 'src')]).map((input) => [outDir, input]),
  ];
  const sources = [...project.workspace.paths].filter((it) => TYPESCRIPT.test(it) && ownerOf(project, it) === pkg);
  const built = new Map<string, string>();
  for (const [output = '', input = ''] of layouts) {
    if (output === input || !isInside(output, pkg.folder) || output.startsWith('..')) continue;
    for (const source of sources.filter((path) => isInside(path, input))) {
      const path = posix.join(output, posix.relative(`/${input}`, `/${source}`));
      for (const ending of ['.$1js', '.d.$1ts']) built.set(path.replace(TYPESCRIPT, ending), source);
    }
  }
  const isHandWritten = (path: string): boolean =>
    project.workspace.paths.has(path) && sourceOfFile(project, path) === path;
  return new Map([...built, ...named].filter(([path]) => !isHandWritten(path)));
}

/** The folders that hold what the package's build wrote, as far as its settings and the ignore rules tell. */
export function outputFolders(project: Project, pkg: Package): string[] {
  const topOf = (path: string): string => posix.relative(`/${pkg.folder}`, `/${path}`).split('/')[0] ?? '';
  const paths = [...project.workspace.paths];
  const ignored = targetsOf(pkg)
    .map((path) => posix.join(pkg.folder, topOf(path)))
    .filter((folder) => !paths.some((path) => isInside(path, folder)));
  const { outDir, rootDir = pkg.folder } = project.modules.configFor(pkg.manifestPath) ?? {};
  const configured = outDir && outDir !== rootDir ? [outDir] : [];
  return [...configured, ...ignored, ...USUAL_FOLDERS.map((name) => posix.join(pkg.folder, name))];
}

/** The project's files that running `entry` may load. An import of a built file leads to its source. */
export function filesReachedFrom(project: Project, entry: string): string[] {
  const importsOf = (path: string): string[] => {
    const document = project.workspace.read(path);
    return (document ? specifiersOf(document) : []).flatMap((specifier) => {
      const isRelative = specifier.startsWith('.');
      const target = project.modules.resolve(specifier, path) ?? (isRelative && posix.join(path, '..', specifier));
      if (!target || target.startsWith('..')) return [];
      return (BUILT_CODE.test(target) ? sourceOfFile(project, target) : undefined) ?? target;
    });
  };
  return [...closure([entry], importsOf)];
}
