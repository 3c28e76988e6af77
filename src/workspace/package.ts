import { posix } from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { UsageError } from '../plan/usage-error.js';
import type { Workspace } from './workspace.js';

export const SECTIONS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'] as const;
export type Section = (typeof SECTIONS)[number];

export type Manifest = Partial<Record<Section, Record<string, string>>> & {
  name?: string;
  version?: string;
  type?: string;
  main?: string;
  module?: string;
  types?: string;
  bin?: string | Record<string, string>;
  exports?: unknown;
  imports?: unknown;
  files?: string[];
  private?: boolean;
  scripts?: Record<string, string>;
  engines?: { node?: string; deno?: string };
  packageManager?: string;
  prettier?: { printWidth?: number };
};

/** Reads JSON that may have comments and a byte order mark. What is malformed gives as much as could be read. */
export function readJson<T>(workspace: Workspace, path: string, errors: ParseError[] = []): T | undefined {
  const text = workspace.read(path)?.text;
  return text === undefined ? undefined : parse(text.replace(/^\uFEFF/, ' '), errors);
}

/** `folder` and each one above it, up to the root, which is `.`. */
export function foldersFrom(folder: string): string[] {
  return folder === '.' ? ['.'] : [folder, ...foldersFrom(posix.dirname(folder))];
}

export function isInside(path: string, folder: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** Every dependency, with the range of the section that counts. */
export function declaredIn(manifest: Manifest): Record<string, string> {
  return Object.assign({}, ...SECTIONS.toReversed().map((section) => manifest[section]));
}

/** A folder with a package.json, or a root that has none. */
export class Package {
  readonly manifestPath: string;
  readonly manifest: Manifest;
  readonly exists: boolean;
  private readonly problem?: string;
  private readonly installs = new Map<string, Manifest | undefined>();

  constructor(
    private readonly workspace: Workspace,
    readonly folder: string,
    readonly parent?: Package,
  ) {
    this.manifestPath = posix.join(folder, 'package.json');
    const document = workspace.read(this.manifestPath);
    const errors: ParseError[] = [];
    const json = readJson<Manifest>(workspace, this.manifestPath, errors);
    const isObject = typeof json === 'object' && json !== null && !Array.isArray(json);
    this.exists = document !== undefined;
    this.manifest = isObject ? json : {};
    const [error] = errors;
    if (document && !document.isUtf8) this.problem = 'it is not valid UTF-8';
    else if (error)
      this.problem = `${printParseErrorCode(error.error)} on line ${document?.text.slice(0, error.offset).split('\n').length}`;
    else if (document && !isObject) this.problem = 'it does not hold an object';
  }

  assertWellFormed(): void {
    if (this.problem) throw new UsageError(`${this.manifestPath} is malformed: ${this.problem}`);
  }

  sectionsWith(name: string): Section[] {
    return SECTIONS.filter((section) => typeof this.manifest[section]?.[name] === 'string');
  }

  dependencyNames(): string[] {
    return SECTIONS.flatMap((section) => Object.keys(this.manifest[section] ?? {}));
  }

  /** This package or the nearest one above it that declares the dependency. */
  declarer(name: string): Package | undefined {
    return this.sectionsWith(name).length > 0 ? this : this.parent?.declarer(name);
  }

  /** The range that this package itself declares. */
  range(name: string): string | undefined {
    const [section] = this.sectionsWith(name);
    return section && this.manifest[section]?.[name];
  }

  /** The manifest of a dependency, if it is installed. */
  installed(name: string): Manifest | undefined {
    if (!this.installs.has(name)) {
      const paths = foldersFrom(this.folder).map((it) => posix.join(it, 'node_modules', name, 'package.json'));
      const path = paths.find((it) => this.workspace.read(it));
      this.installs.set(name, path === undefined ? undefined : readJson<Manifest>(this.workspace, path));
    }
    return this.installs.get(name);
  }
}
