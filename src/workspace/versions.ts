// Which version of a dependency a package runs on, and what that dependency needs in turn.
import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { catalogEntry } from './catalogs.js';
import { foldersFrom, type Manifest, type Package } from './package.js';
import type { Workspace } from './workspace.js';

const TEXT_LOCKFILES = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];
const npmLocks = new WeakMap<object, Record<string, Manifest>>();

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

function npmLockEntry(workspace: Workspace, pkg: Package, name: string): Manifest | undefined {
  for (const lockFolder of foldersFrom(pkg.folder)) {
    const lock = workspace.read(posix.join(lockFolder, 'package-lock.json'));
    if (!lock) continue;
    if (!npmLocks.has(lock)) {
      try {
        npmLocks.set(lock, JSON.parse(lock.text.trimStart()).packages ?? {});
      } catch {
        // A lockfile in the middle of a merge says nothing, and the range still does.
        npmLocks.set(lock, {});
      }
    }
    const folders = foldersFrom(posix.relative(`/${lockFolder}`, `/${pkg.folder}`) || '.');
    return folders.map((folder) => npmLocks.get(lock)?.[posix.join(folder, 'node_modules', name)]).find(Boolean);
  }
  return undefined;
}

/** The entries for a package in a pnpm, yarn or bun lockfile: each starts with `name@` and goes on while indented. */
function textLockEntries(workspace: Workspace, pkg: Package, name: string): string[] {
  const paths = foldersFrom(pkg.folder).flatMap((folder) => TEXT_LOCKFILES.map((file) => posix.join(folder, file)));
  const text = paths.map((path) => workspace.read(path)).find(Boolean)?.text ?? '';
  const entry = new RegExp(`^( *)(?:"[^"\\n]*": \\[)?['"/]?${escapeRegExp(name)}@.*(?:\\r?\\n\\1 .*)*`, 'gm');
  return text.match(entry) ?? [];
}

/** The declared range, read through a catalog or an `npm:` alias. */
export function rangeOf(workspace: Workspace, pkg: Package, name: string): string | undefined {
  const declared = pkg.declarer(name)?.range(name);
  const range = declared?.startsWith('catalog:')
    ? catalogEntry(workspace, declared, name)?.range
    : declared?.replace(/^npm:.+@/, '');
  return range !== undefined && validRange(range) ? range : undefined;
}

export function floorOf(range: string | undefined): string | undefined {
  return range !== undefined && validRange(range) ? minVersion(range)?.version : undefined;
}

/** From the install, the lockfile or the range, in that order. An install or a lock that is out of date does not count. */
export function versionOf(workspace: Workspace, pkg: Package, name: string): string | undefined {
  const range = rangeOf(workspace, pkg, name);
  const fits = (version: string | undefined): version is string =>
    version !== undefined && (range === undefined || satisfies(version, range, { includePrerelease: true }));
  const installed = pkg.installed(name)?.version;
  if (fits(installed)) return installed;
  const byNpm = npmLockEntry(workspace, pkg, name)?.version;
  if (fits(byNpm)) return byNpm;
  const locked = textLockEntries(workspace, pkg, name).map(
    (entry) => (/^ +version:? "?(\d[^"\s]*)/m.exec(entry) ?? /@(\d+\.\d+\.\d+[\w.-]*)/.exec(entry))?.[1],
  );
  const floor = floorOf(range);
  // `*` and `latest` stand for the newest release.
  return locked.find(fits) ?? (floor === '0.0.0' ? undefined : floor);
}

/** The range of `needed` that a dependency asks for, `''` if it asks for none, and undefined if nothing can tell. */
export function neededBy(
  workspace: Workspace,
  pkg: Package,
  dependency: string,
  needed: string,
  peerOnly = false,
): string | undefined {
  const manifest = pkg.installed(dependency) ?? npmLockEntry(workspace, pkg, dependency);
  if (manifest)
    return manifest.peerDependencies?.[needed] ?? (peerOnly ? undefined : manifest.dependencies?.[needed]) ?? '';
  const entries = textLockEntries(workspace, pkg, dependency).join('\n');
  if (!entries) return undefined;
  const relevant = peerOnly ? (/peerDependencies[\s\S]*/.exec(entries)?.[0] ?? '') : entries;
  return (
    new RegExp(`[\\s{]['"]?${escapeRegExp(needed)}['"]?:? ['"]?(?:npm:)?([^'"\\r\\n(]+)`).exec(relevant)?.[1] ?? ''
  );
}
