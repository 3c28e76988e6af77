// Finds and reads the configuration of a project's tools. None of it is ever run.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix, relative } from 'node:path';
import ignore from 'ignore';
import { parse as parseYaml } from 'yaml';
import { SOURCE_FILE } from '../syntax/source.js';
import { declaredIn, foldersFrom, type Manifest, readJson } from '../workspace/package.js';
import { repositoryOf } from '../workspace/repository.js';
import { toPosix, type Workspace } from '../workspace/workspace.js';
import { literalOf, Unreadable } from './literal.js';

export interface Script {
  folder: string;
  name: string;
  /** The part of the script that runs the tool. */
  command: string;
}

export class ConfigFiles {
  /** A package in a folder of its repository is often formatted from the top. */
  private readonly aboveRoot: string[];
  private readonly known = new Map<string, unknown>();

  constructor(readonly workspace: Workspace) {
    const top = toPosix(relative(workspace.root, repositoryOf(workspace.root) ?? workspace.root));
    this.aboveRoot = top === '' ? [] : foldersFrom(top).slice(0, -1).reverse();
  }

  once<T>(key: string, compute: () => T): T {
    if (!this.known.has(key)) this.known.set(key, compute());
    return this.known.get(key) as T;
  }

  /** The files of these names that lie beside `path` or above it, nearest first. */
  around(path: string, names: string[]): string[] {
    const { paths, root } = this.workspace;
    const start = posix.dirname(path);
    return this.once(`around ${start} ${names[0]} ${names.length}`, () =>
      [...foldersFrom(start), ...this.aboveRoot]
        .flatMap((folder) => names.map((name) => posix.join(folder, name)))
        .filter((it) => (it.startsWith('../') ? existsSync(join(root, it)) : paths.has(it))),
    );
  }

  /** `path` as the patterns of `config` see it. */
  seenFrom(config: string, path: string): string {
    const { root } = this.workspace;
    return toPosix(relative(join(root, config, '..'), join(root, path)));
  }

  text(path: string): string {
    return this.workspace.read(path)?.text.replace(/^\uFEFF/, '') ?? '';
  }

  manifest(path: string): Manifest {
    return this.once(`manifest ${path}`, () => readJson<Manifest>(this.workspace, path) ?? {});
  }

  /** The value of a JSON, JSON5, YAML or JavaScript file. Throws `Unreadable`. */
  value(path: string): unknown {
    const key = `value ${path}`;
    if (!this.known.has(key)) {
      // It stays undefined for a file that fails, or that leads back to itself.
      this.known.set(key, undefined);
      this.known.set(key, this.parse(path));
    }
    const value = this.known.get(key);
    if (value === undefined) throw new Unreadable();
    return value;
  }

  /** The file that `specifier` names in the file `from`. Throws `Unreadable`. */
  resolve(specifier: string, from: string): string {
    const { root } = this.workspace;
    const beside = posix.join(posix.dirname(from), specifier);
    if (this.workspace.paths.has(beside)) return beside;
    try {
      return toPosix(relative(root, createRequire(join(root, from)).resolve(specifier)));
    } catch {
      throw new Unreadable();
    }
  }

  /** Whether patterns in the syntax of .gitignore, which `config` holds, leave `path` out. */
  ignores(config: string, path: string, patterns: string | string[] = this.text(config)): boolean {
    const seen = this.seenFrom(config, path);
    return !seen.startsWith('../') && this.once(`ignore ${config}`, () => ignore().add(patterns)).ignores(seen);
  }

  /** The major version of a tool that a manifest around `path` declares. Infinity stands for the latest. */
  majorOf(name: string, path: string): number | undefined {
    return this.once(`major ${name} ${posix.dirname(path)}`, () => {
      for (const manifest of this.around(path, ['package.json'])) {
        const range = declaredIn(this.manifest(manifest))[name];
        if (typeof range !== 'string') continue;
        const installed = this.manifest(posix.join(manifest, '../node_modules', name, 'package.json')).version;
        return Number(/^[~^=v]?(\d+)/.exec(installed ?? range)?.[1]) || Infinity;
      }
      return undefined;
    });
  }

  /** The scripts around `path` that run a program, nearest first. */
  scriptsRunning(program: string, path: string): Script[] {
    const runs = new RegExp(`(^|[\\s/])${program}(@\\S+)?(\\s|$)`);
    return this.once(`scripts ${program} ${posix.dirname(path)}`, () =>
      this.around(path, ['package.json']).flatMap((manifest) =>
        Object.entries(this.manifest(manifest).scripts ?? {}).flatMap(([name, script]) =>
          String(script)
            .split(/&&|\|\||;/)
            .filter((command) => runs.test(command))
            .map((command) => ({ folder: posix.dirname(manifest), name, command })),
        ),
      ),
    );
  }

  private parse(path: string): unknown {
    const text = this.text(path);
    const load = (specifier: string): unknown => this.value(this.resolve(specifier, path));
    if (SOURCE_FILE.test(path)) return literalOf(text, load);
    // JSON with comments and JSON5 are both expressions of JavaScript.
    if (/\.json[c5]?$/.test(path) || /^\s*[{/]/.test(text)) return literalOf(`export default (${text}\n)`, load);
    try {
      return path.endsWith('.toml') ? undefined : (parseYaml(text, { logLevel: 'error' }) ?? {});
    } catch {
      return undefined;
    }
  }
}
