import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { FileChange } from '../plan/plan.js';
import { repositoryOf } from '../workspace/repository.js';

export type FileWrite = Pick<FileChange, 'path' | 'before' | 'after' | 'deleted'>;

export interface GitState {
  /** Files with changes that are neither committed nor ours. */
  uncommitted: string[];
  /** Whether git holds the present text of every file that the plan changes. */
  canUndo: boolean;
  /** Notes the plan's texts as ours, so that they do not hold back a later run. */
  rememberWrites(): void;
}

/** The NUL-separated output, or nothing if git is missing or refuses the repository. */
function git(repository: string, ...args: string[]): string[] | undefined {
  const flags = ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor='];
  const { status, stdout } = spawnSync('git', [...flags, ...args], { cwd: repository, maxBuffer: 2 ** 30 });
  return status === 0 ? stdout.toString().split('\0') : undefined;
}

/** The file in git's own folder that lists a digest of each text that we wrote. */
function ledgerOf(repository: string): string {
  const folder = join(repository, '.git');
  const linked = statSync(folder).isFile() && git(repository, 'rev-parse', '--absolute-git-dir')?.[0]?.trimEnd();
  return join(linked || folder, 'mcp-migrate-written');
}

function digest(path: string, text: string): string {
  return createHash('sha256').update(`${path}\0`).update(text).digest('base64');
}

/** Submodules and nested clones each answer for their own files. */
function byRepository(root: string, changes: FileWrite[]): Map<string | undefined, FileWrite[]> {
  const repositories = new Map<string, string | undefined>();
  const groups = new Map<string | undefined, FileWrite[]>();
  for (const change of changes) {
    const folder = dirname(join(root, change.path));
    if (!repositories.has(folder)) repositories.set(folder, repositoryOf(folder));
    const group = groups.get(repositories.get(folder)) ?? [];
    group.push(change);
    groups.set(repositories.get(folder), group);
  }
  return groups;
}

export function readGitState(root: string, writes: FileWrite[]): GitState {
  const uncommitted: string[] = [];
  const entries = new Map<string, string>();
  let canUndo = true;
  for (const [repository, changes] of byRepository(root, writes)) {
    const scope = repository && root.length > repository.length ? root : '.';
    const flags = ['--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules'];
    const status = repository && git(repository, 'status', ...flags, '--', scope);
    if (!repository || !status) {
      canUndo = false;
      continue;
    }
    const changed = new Set(status.map((line) => line.slice(3)));
    // `status` is silent on ignored files, and on those that git was told to assume unchanged.
    const watched = new Set(git(repository, 'ls-files', '-z', '-v', '--', scope));
    const ledger = ledgerOf(repository);
    const ours = new Set(existsSync(ledger) ? readFileSync(ledger, 'utf8').split('\n') : []);
    for (const { path, before, after } of changes) {
      const name = relative(repository, join(root, path)).replaceAll(sep, '/');
      entries.set(ledger, `${entries.get(ledger) ?? ''}${digest(name, after)}\n`);
      if (before === undefined) continue;
      if (changed.has(name) || !watched.has(`H ${name}`)) canUndo = false;
      if (changed.has(name) && !ours.has(digest(name, before))) uncommitted.push(path);
    }
  }
  const rememberWrites = (): void => {
    for (const [ledger, lines] of entries) {
      try {
        appendFileSync(ledger, lines);
      } catch {
        // A read-only .git costs no more than a --force on the next run.
      }
    }
  };
  return { uncommitted, canUndo, rememberWrites };
}
