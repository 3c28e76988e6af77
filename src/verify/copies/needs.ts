import { join, posix, resolve } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { findInstalled, type Installed } from '../../workspace/installed.js';
import { lockedVersion } from '../../workspace/lockfiles.js';
import { declaredIn, isInside, type Package } from '../../workspace/package.js';
import { specifierOf } from '../../workspace/versions.js';
import { type Copy, counterpartOf } from './copy.js';

/** One declared dependency, and where a copy gets it. With neither `installed` nor `specifier`, it is at `path`. */
export interface Need {
  folder: string;
  name: string;
  /** A folder to link. */
  path?: string;
  /** The project's own install, which fits. */
  installed?: Installed;
  /** What to ask the registry for. */
  specifier?: string;
}

export interface Needs {
  /** The package with the entry, and those of the project's own that it depends on. */
  packages: Package[];
  needs: Need[];
}

const TEST_FILE = /(^|\/)(__tests__|tests?)\/|\.(test|spec|config)\.\w+$/;
const TOOLING = /^(typescript$|@types\/)/;

/** Development tools are many and large, so one that is missing is installed only if the code names it. */
function usageTest({ project: { workspace } }: Copy, packages: Package[]): (name: string) => boolean {
  const own = [...workspace.paths].filter((path) => packages.some(({ folder }) => isInside(path, folder)));
  const configs = [...workspace.paths].filter((path) => /(^|\/)tsconfig[^/]*\.json$/.test(path));
  // Tests count only where a type check will read them.
  const code = own.filter((path) => /\.[cm]?[jt]sx?$/.test(path) && (configs.length > 0 || !TEST_FILE.test(path)));
  let texts: string[] | undefined;
  return (name) => {
    if (TOOLING.test(name)) return configs.length > 0;
    texts ??= [...code, ...configs].map((it) => workspace.read(it)?.text ?? '');
    return texts.some((text) =>
      ["'", '"'].some((quote) => [quote, '/'].some((end) => text.includes(quote + name + end))),
    );
  };
}

function fits(version: string | undefined, specifier: string): boolean {
  const range = validRange(specifier.replace(/^npm:.+@/, ''));
  return range === null || satisfies(version ?? '', range, { includePrerelease: true });
}

/**
 * Sorts the dependencies of `starts` into those that the project has and those that must be installed. A script may use
 * any development tool, so `runsScripts` asks for them all.
 */
export function needsOf(copy: Copy, starts: Package[], runsScripts: boolean): Needs {
  const { project } = copy;
  const packages = [...starts];
  const needs: Need[] = [];
  const missing: { need: Need; isRequired: boolean }[] = [];

  const ownFolder = (from: Package, name: string, specifier: string, installed?: Installed): string | undefined => {
    const [, path] = /^(?:file|link|portal):(.*)(?<!\.tgz)$/.exec(specifier) ?? [];
    if (path !== undefined) return resolve(copy.source, from.folder, path);
    const member = project.packageNamed(name);
    const isFromRegistry = installed && !counterpartOf(installed.path, copy);
    if (!member || isFromRegistry || !fits(member.manifest.version ?? '0.0.0', specifier)) return undefined;
    return join(copy.source, member.folder);
  };

  const add = (from: Package, isRunning: boolean): void => {
    const { folder, manifest } = from;
    for (const [name, written] of Object.entries(declaredIn(manifest))) {
      const specifier = specifierOf(project.workspace, name, written);
      const installed = findInstalled(name, join(copy.source, folder));
      const own = ownFolder(from, name, specifier, installed);
      if (own !== undefined) {
        needs.push({ folder, name, path: counterpartOf(own, copy) ?? own });
        const member = project.packages.find((it) => join(copy.source, it.folder) === own);
        if (member && isRunning && !packages.includes(member)) packages.push(member);
        continue;
      }
      const isInstalled = installed !== undefined && fits(installed.manifest.version, specifier);
      const inLockfile =
        isInstalled && !copy.isRevision
          ? undefined
          : lockedVersion(project.workspace, from, name, [specifier, written]);
      const locked = inLockfile && validRange(specifier) && fits(inLockfile, specifier) ? inLockfile : undefined;
      if (isInstalled && (locked ?? installed.manifest.version) === installed.manifest.version) {
        needs.push({ folder, name, path: installed.path, installed });
        continue;
      }
      const tarball = specifier.startsWith('file:') && posix.join(copy.source, folder, specifier.slice('file:'.length));
      const isRequired =
        (isRunning && name in (manifest.dependencies ?? {})) ||
        (runsScripts && name in (manifest.devDependencies ?? {}));
      missing.push({ need: { folder, name, specifier: locked ?? (tarball || specifier) }, isRequired });
    }
  };

  for (const member of packages) add(member, true);
  const root = project.packageOf('package.json');
  if (!packages.includes(root)) add(root, false);
  const isUsed = usageTest(copy, packages);
  for (const { need, isRequired } of missing) if (isRequired || isUsed(need.name)) needs.push(need);
  return { packages, needs };
}
