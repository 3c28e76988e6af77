import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { onExit } from 'signal-exit';
import type { Plan } from '../../plan/plan.js';
import { UsageError } from '../../plan/usage-error.js';
import { git } from '../../runtime/git.js';
import { listFiles } from '../../workspace/list-files.js';
import { Project } from '../../workspace/project.js';
import { Workspace } from '../../workspace/workspace.js';
import type { Copy } from './copy.js';
import { TreeCopier } from './copy-tree.js';

/** The number is the id of the process that owns the folder. Release 0.1.0 gave none. */
const SCRATCH_NAME = /^mcp-migrate-(?:(\d+)-)?[A-Za-z\d]{6}$/;
const LONGEST_RUN_MS = 24 * 3600 * 1000;
const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A run that was killed outright leaves its copies, and they hold the project's .env. */
function removeAbandoned(): void {
  for (const name of fs.readdirSync(tmpdir())) {
    const match = SCRATCH_NAME.exec(name);
    const folder = join(tmpdir(), name);
    const stats = match && fs.lstatSync(folder, { throwIfNoEntry: false });
    if (!match || !stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    const isOver = Date.now() - stats.mtimeMs > LONGEST_RUN_MS || (match[1] && !isRunning(Number(match[1])));
    if (isOver && fs.existsSync(join(folder, 'migrated'))) fs.rmSync(folder, REMOVAL);
  }
}

/** A folder outside the project that is gone when the run ends, as on Ctrl-C. Servers run only in here. */
export class Scratch {
  private readonly folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), `mcp-migrate-${process.pid}-`)));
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
    removeAbandoned();
    return new Scratch(source, new Set(listFiles(source, [])));
  }

  remove(): void {
    fs.rmSync(this.folder, REMOVAL);
    this.forget();
  }

  /** The working tree, as `plan` would leave it if there is one. */
  copyWorkingTree(name: string, plan?: Plan): Copy {
    const { source } = this;
    const root = this.rootFor(name);
    const copier = new TreeCopier({ source, root, scratch: this.folder }, this.files, true);
    copier.copyFolder(source, '.', false);
    const files = new Set(this.files);
    for (const { path, after } of plan?.changes ?? []) {
      fs.mkdirSync(dirname(join(root, path)), { recursive: true });
      fs.rmSync(join(root, path), { force: true });
      fs.writeFileSync(join(root, path), after);
      files.add(path);
    }
    return this.describe(root, files, copier, false);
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
    const copier = new TreeCopier({ source, root, scratch: this.folder }, this.files, false);
    for (const path of files) {
      if (!fs.lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink()) continue;
      files.delete(path);
      copier.confineCommittedLink(path);
    }
    copier.copyFolder(source, '.', false);
    return this.describe(root, files, copier, true);
  }

  private describe(root: string, files: Set<string>, copier: TreeCopier, isRevision: boolean): Copy {
    const project = new Project(new Workspace(root, files, () => false));
    project.packageOf('package.json').assertWellFormed();
    const ignored = copier.ignored.filter((path) => !files.has(path));
    return { source: this.source, root, project, ignored, isRevision };
  }

  private rootFor(name: string): string {
    const root = join(this.folder, name, basename(this.source));
    fs.mkdirSync(root, { recursive: true });
    return root;
  }
}
