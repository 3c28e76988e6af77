// Which version of a dependency a package runs on, and what that dependency needs in turn.
import satisfies from 'semver/functions/satisfies.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { catalogEntry } from './catalogs.js';
import { escapeRegExp, lockedVersion, npmLockEntry, textLockEntries, versionIn } from './lockfiles.js';
import type { Package } from './package.js';
import type { Workspace } from './workspace.js';

/** What a manifest asks for, with a `catalog:` reference replaced by what the catalog says. */
export function specifierOf(workspace: Workspace, name: string, declared: string): string {
  return (declared.startsWith('catalog:') && catalogEntry(workspace, declared, name)?.range) || declared;
}

/** The declared range, read through a catalog or an `npm:` alias. */
export function rangeOf(workspace: Workspace, pkg: Package, name: string): string | undefined {
  const declared = pkg.declarer(name)?.range(name);
  const range = declared === undefined ? undefined : specifierOf(workspace, name, declared).replace(/^npm:.+@/, '');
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
  const own = lockedVersion(workspace, pkg, name, range === undefined ? [] : [range]);
  if (fits(own)) return own;
  const locked = textLockEntries(workspace, pkg, name).map(versionIn);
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
