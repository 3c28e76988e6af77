import { isUtf8 } from 'node:buffer';
import { closeSync, existsSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { assertMemoryFor } from '../plan/memory.js';
import { isUsageError, UsageError } from '../plan/usage-error.js';
import { type Document, isScript, SOURCE_FILE } from '../syntax/source.js';
import { findRoot } from './find-root.js';
import { listFiles } from './list-files.js';

export interface WorkspaceOptions {
  /** What relative paths and globs start from. Default: the working directory. */
  cwd?: string;
  /** Files and folders that may change. Default: `cwd`. The rest of the project is only read. */
  paths?: string[];
  /** Globs of files that must not change. */
  ignore?: string[];
}

/** The files of a project as the planner sees them: each read once, and never written. */
export class Workspace {
  private isFork = false;

  constructor(
    /** Absolute, with links resolved. All other paths are relative to it, with forward slashes. */
    readonly root: string,
    /** Every file that the project's ignore rules let through. */
    readonly paths: Set<string>,
    /** Whether the user asked for this file to be migrated. */
    readonly isTarget: (path: string) => boolean,
    private readonly documents = new Map<string, Document | undefined>(),
    /** The files whose text is not the one on disk. */
    readonly overridden = new Set<string>(),
    /** The files that each file imports. Forks share it, since a plan changes that only for the files that it edits. */
    public imports = new WeakMap<Document, string[]>(),
  ) {}

  /** Also reads files that are not in `paths`, such as the manifest of an installed package. */
  read(path: string): Document | undefined {
    if (!this.documents.has(path)) this.documents.set(path, this.readFromDisk(path));
    return this.documents.get(path);
  }

  /** The file, if it is JavaScript or TypeScript. */
  script(path: string): Document | undefined {
    const isCandidate = SOURCE_FILE.test(path) || (!/\.[^/]*$/.test(path) && this.hasShebang(path));
    const document = isCandidate ? this.read(path) : undefined;
    return document && isScript(document) ? document : undefined;
  }

  /** Uses `text` in place of what is on disk, as for an editor's unsaved buffer. */
  override(path: string, text: string): void {
    if (!this.isFork && (!this.paths.has(path) || !SOURCE_FILE.test(path))) this.imports = new WeakMap();
    this.paths.add(path);
    this.overridden.add(path);
    if (this.documents.get(path)?.text !== text) this.documents.set(path, { path, text, isUtf8: true });
  }

  /** Reads the file from disk again when it is next needed. */
  forget(path: string): void {
    this.documents.delete(path);
    this.overridden.delete(path);
  }

  /** A copy that can be given other texts and targets without touching this one. */
  fork(isTarget = this.isTarget): Workspace {
    const fork = new Workspace(
      this.root,
      new Set(this.paths),
      isTarget,
      new Map(this.documents),
      new Set(this.overridden),
      this.imports,
    );
    fork.isFork = true;
    return fork;
  }

  /** A file with no extension may be a large binary, so no more of it is read. */
  private hasShebang(path: string): boolean {
    if (this.documents.has(path)) return true;
    try {
      const [descriptor, head] = [openSync(`${this.root}/${path}`, 'r'), Buffer.alloc(5)];
      readSync(descriptor, head);
      closeSync(descriptor);
      return head.includes('#!');
    } catch {
      return false;
    }
  }

  private readFromDisk(path: string): Document | undefined {
    try {
      const bytes = readFileSync(`${this.root}/${path}`);
      assertMemoryFor(bytes.length);
      // ASCII saved as UTF-16 with no byte order mark is valid UTF-8, with a zero in every other byte.
      return { path, text: bytes.toString(), isUtf8: isUtf8(bytes) && bytes[0] !== 0 && bytes[1] !== 0 };
    } catch (error) {
      if (isUsageError(error)) throw error;
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'EISDIR') return undefined;
      throw new UsageError(`Cannot read ${path}: ${message}`);
    }
  }
}

export function toPosix(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/** A compiler takes such a link for one of the project's sources, so it counts, although we must not change it. */
function linksToSourceOutside(root: string, path: string): boolean {
  const link = join(root, path);
  return (
    SOURCE_FILE.test(path) && existsSync(link) && statSync(link).isFile() && !realpathSync(link).startsWith(root + sep)
  );
}

export function loadWorkspace(options: WorkspaceOptions = {}): Workspace {
  const cwd = realpathSync(options.cwd ?? '.');
  const targets = (options.paths?.length ? options.paths : ['.']).map((path) => {
    const absolute = resolve(cwd, path);
    if (!existsSync(absolute)) throw new UsageError(`${path} does not exist`);
    return realpathSync(absolute);
  });
  const root = findRoot(targets);
  const prefixes = targets.map((target) => toPosix(relative(root, target)));
  const globs = (options.ignore ?? []).map((glob) => glob.replace(/^\.\/|\/$/g, ''));
  // As in .gitignore, a glob also covers what is below it, and one with no slash applies in every folder.
  const patterns = globs.flatMap((glob) => [glob, `${glob}/**`].map((it) => (glob.includes('/') ? it : `**/${it}`)));
  const isIgnored = patterns.length > 0 ? picomatch(patterns, { dot: true }) : undefined;
  const linksOut = new Set<string>();
  const files = listFiles(root, prefixes, (path) => linksToSourceOutside(root, path) && linksOut.add(path));
  const isTarget = (path: string): boolean =>
    !linksOut.has(path) &&
    prefixes.some((prefix) => prefix === '' || path === prefix || path.startsWith(`${prefix}/`)) &&
    !isIgnored?.(toPosix(relative(cwd, join(root, path))));
  return new Workspace(root, new Set([...files, ...linksOut]), isTarget);
}
