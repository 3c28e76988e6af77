import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, posix, relative } from 'node:path';
import { onExit } from 'signal-exit';
import type { Plan } from '../../plan/plan.js';
import { UsageError } from '../../plan/usage-error.js';
import { listFiles } from '../../workspace/list-files.js';
import { type Package, packagesIn } from './packages.js';

const NEVER_COPIED = new Set(['node_modules', '.git', '.yarn']);
/** An ignored file or folder may be needed to start, as .env is. One that is larger than this is a cache or data. */
const IGNORED_LIMIT = { bytes: 50 * 2 ** 20, files: 3000 };

/** One version of the project, laid out in the scratch folder. */
export interface Copy {
  /** The folder of the real project. */
  source: string;
  root: string;
  /** What the ignore rules let through: relative, with forward slashes. */
  files: Set<string>;
  packages: Package[];
  /** It is from git, so its lockfile counts for more than what is installed now. */
  isRevision: boolean;
}

/** Where `path` is in the copy, if it is one of the project's own. */
export function counterpartOf(path: string, { source, root }: Pick<Copy, 'source' | 'root'>): string | undefined {
  const inside = relative(source, path);
  return isAbsolute(inside) || /^\.\.($|[\\/])|(^|[\\/])node_modules($|[\\/])/.test(inside)
    ? undefined
    : join(root, inside);
}

function isSmall(path: string, left = { ...IGNORED_LIMIT }): boolean {
  const stats = fs.lstatSync(path);
  left.bytes -= stats.size;
  if (--left.files < 0 || left.bytes < 0) return false;
  if (!stats.isDirectory()) return true;
  return fs.readdirSync(path).every((name) => NEVER_COPIED.has(name) || isSmall(join(path, name), left));
}

function git(args: string[], cwd: string, env?: NodeJS.ProcessEnv): string | undefined {
  const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  const { status, stdout } = spawnSync(
    'git',
    ['-c', 'core.fsmonitor=', '-c', 'core.splitIndex=false', ...args],
    options,
  );
  return status === 0 ? stdout.replace(/\n$/, '') : undefined;
}

/** A folder outside the project that is gone when the run ends, as on Ctrl-C. Servers run only in here. */
export class Scratch {
  private readonly folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'mcp-migrate-')));
  /** For the temporary files of servers and tools. */
  readonly temporary = join(this.folder, 'tmp');
  // Last, so that the processes that write here have been killed.
  private readonly forget = onExit(() => this.remove(), { alwaysLast: true });

  constructor(
    private readonly source: string,
    private readonly files: Set<string>,
  ) {
    fs.mkdirSync(this.temporary);
  }

  static of(source: string): Scratch {
    return new Scratch(source, new Set(listFiles(source, [])));
  }

  remove(): void {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    this.forget();
  }

  /** The working tree, as `plan` would leave it if there is one. */
  copyWorkingTree(name: string, plan?: Plan): Copy {
    const root = this.rootFor(name);
    this.copyTree(root, true);
    const files = new Set(this.files);
    for (const { path, after } of plan?.changes ?? []) {
      fs.mkdirSync(dirname(join(root, path)), { recursive: true });
      fs.rmSync(join(root, path), { force: true });
      fs.writeFileSync(join(root, path), after);
      files.add(path);
    }
    return { source: this.source, root, files, packages: packagesIn(root, files), isRevision: false };
  }

  /** The files of a revision, and beside them the ignored files of the working tree. */
  copyRevision(name: string, revision: string): Copy {
    const { source } = this;
    const top = git(['rev-parse', '--show-toplevel'], source);
    if (top === undefined) throw new UsageError(`--against needs a git repository, and ${source} is not in one`);
    const commit = git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`], source);
    if (commit === undefined) throw new UsageError(`${revision} is not a revision of this repository`);
    const root = this.rootFor(name);
    const index = { GIT_INDEX_FILE: join(this.folder, 'index') };
    const tree = `${commit}:${git(['rev-parse', '--show-prefix'], source)}`;
    if (git(['read-tree', tree], top, index) === undefined)
      throw new UsageError(`${revision} does not have this project`);
    if (git(['checkout-index', '--all', `--prefix=${root}/`], top, index) === undefined) {
      throw new UsageError(`git could not check out ${revision}`);
    }
    const files = new Set(git(['ls-files', '-z'], top, index)?.split('\0').filter(Boolean));
    this.copyTree(root, false);
    return { source, root, files, packages: packagesIn(root, files), isRevision: true };
  }

  private rootFor(name: string): string {
    const root = join(this.folder, name, basename(this.source));
    fs.mkdirSync(root, { recursive: true });
    return root;
  }

  private copyTree(root: string, withListed: boolean): void {
    const { source, files } = this;
    const listedFolders = new Set<string>();
    for (const file of files)
      for (let at = posix.dirname(file); at !== '.'; at = posix.dirname(at)) listedFolders.add(at);
    const walk = (folder: string, isIgnored: boolean): void => {
      for (const entry of fs.readdirSync(join(source, folder), { withFileTypes: true })) {
        const path = posix.join(folder, entry.name);
        const [from, to] = [join(source, path), join(root, path)];
        const isListed = files.has(path) || listedFolders.has(path);
        if (NEVER_COPIED.has(entry.name) || from === this.folder || (files.has(path) && !withListed)) continue;
        if (!isListed && !isIgnored && !isSmall(from)) continue;
        const existing = fs.lstatSync(to, { throwIfNoEntry: false });
        if (existing && !(existing.isDirectory() && entry.isDirectory())) continue;
        if (entry.isDirectory()) {
          fs.mkdirSync(to, { recursive: true });
          walk(path, !isListed);
        } else if (entry.isFile()) {
          fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
        } else if (entry.isSymbolicLink() && fs.existsSync(from)) {
          const target = fs.realpathSync(from);
          fs.symlinkSync(counterpartOf(target, { source, root }) ?? target, to);
        }
      }
    };
    walk('.', false);
  }
}
