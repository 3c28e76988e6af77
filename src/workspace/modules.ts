// Which file of the project a specifier names.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { BROUGHT_BY_V1, packageNameOf } from '../sdk/packages.js';
import type { Package } from './package.js';
import type { Project } from './project.js';
import { readTsConfig, type TsConfig } from './tsconfig.js';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.d.ts', '.js', '.jsx', '.mjs', '.cjs'];

/** The strings in an `exports` value, whatever their conditions. */
export function leavesOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [];
}

function substitute(name: string, table: [string, unknown][]): string[] {
  return table.flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    if (suffix === undefined) return pattern === name ? leavesOf(targets) : [];
    if (!name.startsWith(prefix) || !name.endsWith(suffix)) return [];
    return leavesOf(targets).map((target) =>
      target.replace('*', () => name.slice(prefix.length, name.length - suffix.length)),
    );
  });
}

export class Modules {
  private readonly configs = new Map<string, TsConfig | undefined>();
  private readonly resolved = new Map<string, string | undefined>();

  constructor(private readonly project: Project) {}

  configFor(path: string): TsConfig | undefined {
    const folder = posix.dirname(path);
    if (!this.configs.has(folder)) {
      const { workspace } = this.project;
      const own = ['tsconfig.json', 'jsconfig.json']
        .map((name) => posix.join(folder, name))
        .find((it) => workspace.paths.has(it));
      this.configs.set(
        folder,
        own ? readTsConfig(workspace, own) : folder === '.' ? undefined : this.configFor(folder),
      );
    }
    return this.configs.get(folder);
  }

  resolve(specifier: string, from: string): string | undefined {
    const folder = posix.dirname(from);
    if (specifier.startsWith('.')) return this.fileAt(posix.join(folder, specifier));
    const key = `${folder}\0${specifier}`;
    if (!this.resolved.has(key)) this.resolved.set(key, this.resolveName(specifier, from));
    return this.resolved.get(key);
  }

  /** Whether the specifier names a package from outside, as against an alias that we cannot follow. */
  isDependency(specifier: string, from: string): boolean {
    const name = packageNameOf(specifier);
    if (
      isBuiltin(specifier) ||
      /^\w+:/.test(specifier) ||
      name in BROUGHT_BY_V1 ||
      /^(zod|vitest|@jest\/globals)$/.test(name)
    )
      return true;
    const pkg = this.project.packageOf(from);
    return /^[@\w]/.test(name) && (pkg.declarer(name) !== undefined || pkg.installed(name) !== undefined);
  }

  /** The source of a file that a manifest names, which may be build output. */
  sourceOfEntry(pkg: Package, entry: string): string | undefined {
    const path = posix.join(pkg.folder, entry);
    const parts = posix.normalize(entry).split('/');
    const rootDir = this.configFor(pkg.manifestPath)?.rootDir ?? pkg.folder;
    const inSources = [1, 2].flatMap((skipped) =>
      [rootDir, posix.join(pkg.folder, 'src')].map((base) => posix.join(base, ...parts.slice(skipped))),
    );
    const candidates = this.project.isBuildOutput(path) ? inSources : [path, ...inSources];
    return candidates.map((candidate) => this.fileAt(candidate.replace(/\.d\.([cm]?)ts$/, '.$1js'))).find(Boolean);
  }

  private resolveName(specifier: string, from: string): string | undefined {
    const config = this.configFor(from);
    const aliased = [
      ...substitute(specifier, config?.paths ?? []),
      ...(config?.baseUrl ? [posix.join(config.baseUrl, specifier)] : []),
    ];
    const byAlias = aliased.map((path) => this.fileAt(path)).find(Boolean);
    if (byAlias) return byAlias;
    const name = packageNameOf(specifier);
    const pkg = specifier.startsWith('#') ? this.project.packageOf(from) : this.project.packageNamed(name);
    if (!pkg) return undefined;
    const { exports, imports, main, types } = pkg.manifest;
    const subpath = `.${specifier.slice(name.length)}`;
    const hasSubpaths = Object.keys(exports ?? {}).some((key) => key.startsWith('.'));
    const table = Object.entries({ ...(imports as object), ...(hasSubpaths ? (exports as object) : { '.': exports }) });
    const fallbacks = subpath === '.' ? leavesOf([types, main, 'index', 'src/index']) : [subpath];
    const entries = [...substitute(specifier.startsWith('#') ? specifier : subpath, table), ...fallbacks];
    return entries.map((entry) => this.sourceOfEntry(pkg, entry)).find(Boolean);
  }

  private fileAt(path: string): string | undefined {
    const { paths } = this.project.workspace;
    const [, stem = path, flavour = ''] = /^(.*)\.([cm]?)jsx?$/.exec(path) ?? [];
    const base = path.replace(/\/$/, '');
    const compiledFrom = stem === path ? [] : [`${stem}.${flavour}ts`, `${stem}.tsx`];
    const exact = [...compiledFrom, path].find((it) => paths.has(it));
    if (exact) return exact;
    const index = posix.join(base, 'index');
    return [stem, index].flatMap((it) => EXTENSIONS.map((extension) => it + extension)).find((it) => paths.has(it));
  }
}
