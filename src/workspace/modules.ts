// Which file of the project a specifier names.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { BROUGHT_BY_V1, packageNameOf } from '../sdk/packages.js';
import { foldersFrom, type Package } from './package.js';
import type { Project } from './project.js';
import { readTsConfig, type TsConfig } from './tsconfig.js';

const CONFIG_FILE = /(^|\/)[tj]sconfig[\w.-]*\.json$/;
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
  private readonly configs = new Map<string, TsConfig>();
  private readonly nearest = new Map<string, TsConfig | undefined>();
  private configPaths?: string[];
  private readonly resolved = new Map<string, string | undefined>();

  constructor(private readonly project: Project) {}

  /** The nearest tsconfig.json or jsconfig.json, whether or not it includes the file. */
  configFor(path: string): TsConfig | undefined {
    const folder = posix.dirname(path);
    if (!this.nearest.has(folder)) {
      const own = ['tsconfig.json', 'jsconfig.json']
        .map((name) => posix.join(folder, name))
        .find((it) => this.project.workspace.paths.has(it));
      this.nearest.set(folder, own ? this.configAt(own) : folder === '.' ? undefined : this.configFor(folder));
    }
    return this.nearest.get(folder);
  }

  /** The nearest config that includes the file: a folder's main one, one that it refers to, or one beside it. */
  configIncluding(path: string): TsConfig | undefined {
    this.configPaths ??= [...this.project.workspace.paths].filter((it) => CONFIG_FILE.test(it));
    for (const folder of foldersFrom(posix.dirname(path))) {
      const here = this.configPaths.filter((it) => posix.dirname(it) === folder);
      const main = here.filter((it) => it.endsWith('sconfig.json'));
      const candidates = [...main, ...main.flatMap((it) => this.configAt(it).references), ...here];
      // A base that others extend lists no files, and so would seem to include all.
      const listsFiles = ({ path: it, json }: TsConfig): boolean =>
        main.includes(it) || 'include' in json || 'files' in json;
      const found = candidates.map((it) => this.configAt(it)).find((it) => listsFiles(it) && it.includes(path));
      if (found) return found;
    }
    return undefined;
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

  private configAt(path: string): TsConfig {
    const config = this.configs.get(path) ?? readTsConfig(this.project, path);
    this.configs.set(path, config);
    return config;
  }

  /** A config that only lists others, as Vite's does, leaves the aliases to them. */
  private aliasesOf(config: TsConfig | undefined): TsConfig['paths'] {
    return config?.paths.length ? config.paths : (config?.references.flatMap((it) => this.configAt(it).paths) ?? []);
  }

  private resolveName(specifier: string, from: string): string | undefined {
    const config = this.configFor(from);
    const aliased = [
      ...substitute(specifier, this.aliasesOf(config)),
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
