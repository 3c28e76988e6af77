import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { foldersUpFrom } from './find-root.js';

const NEVER_ENTERED = new Set(['node_modules', '.git', '.yarn']);

interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

/** Git's own verdict, which also knows tracked files and global rules. Ignored folders end in a slash. */
function ignoredByGit(root: string): Set<string> | undefined {
  if (![...foldersUpFrom(root)].some((folder) => existsSync(join(folder, '.git')))) return undefined;
  const args = [
    '-c',
    'core.fsmonitor=',
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ];
  const { status, stdout } = spawnSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const ignored = new Set(status === 0 ? stdout.split('\0') : []);
  // A project that an outer repository ignores as a whole is not under that repository's rules.
  return status === 0 && !ignored.has('./') ? ignored : undefined;
}

function ignoredByFiles(path: string, ignoreFiles: IgnoreFile[]): boolean {
  let ignored = false;
  for (const { prefix, rules } of ignoreFiles) {
    const verdict = rules.test(path.slice(prefix.length));
    if (verdict.ignored || verdict.unignored) ignored = verdict.ignored;
  }
  return ignored;
}

/**
 * The regular files below `root` that are not ignored, and all below a path that the user `named`.
 * Links are never followed, so no loop hangs the run and nothing outside the project is reached.
 */
export function listFiles(root: string, named: string[], onLink?: (path: string) => void): string[] {
  const byGit = ignoredByGit(root);
  const files: string[] = [];
  const walk = (prefix: string, inherited: IgnoreFile[], isInsideIgnored: boolean): void => {
    const entries = readdirSync(join(root, prefix), { withFileTypes: true });
    const ignoreFiles =
      !byGit && entries.some((entry) => entry.name === '.gitignore' && entry.isFile())
        ? [...inherited, { prefix, rules: ignore().add(readFileSync(join(root, prefix, '.gitignore'), 'utf8')) }]
        : inherited;
    for (const entry of entries) {
      const isFolder = entry.isDirectory();
      if (isFolder ? NEVER_ENTERED.has(entry.name) : !entry.isFile() && !entry.isSymbolicLink()) continue;
      const path = prefix + entry.name;
      const key = isFolder ? `${path}/` : path;
      const isIgnored =
        !named.includes(path) && (isInsideIgnored || (byGit ? byGit.has(key) : ignoredByFiles(key, ignoreFiles)));
      if (isIgnored && !named.some((target) => target.startsWith(`${path}/`))) continue;
      if (isFolder) walk(key, named.includes(path) && ignoredByFiles(key, ignoreFiles) ? [] : ignoreFiles, isIgnored);
      else if (entry.isFile()) files.push(path);
      else onLink?.(path);
    }
  };
  walk('', [], false);
  return files.sort();
}
