// The project as it will be after the plan and an install: planned texts, and packages where the installer puts them.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { UPGRADES } from '../sdk/dependents.js';
import {
  isSdkSpecifier,
  isV1Specifier,
  PEERS,
  packageNameOf,
  SCOPE,
  V1,
  V2_RANGES,
  ZOD_4_RANGE,
} from '../sdk/packages.js';
import { SHIPPED_DECLARATIONS } from '../sdk/shipped.js';
import { specifiersOf } from '../workspace/import-graph.js';
import { findInstalled } from '../workspace/installed.js';
import type { Package } from '../workspace/package.js';
import type { Project } from '../workspace/project.js';
import { floorOf, rangeOf } from '../workspace/versions.js';
import { toPosix } from '../workspace/workspace.js';
import type { Overlay } from './compiler.js';

interface Release {
  version: string;
  files: Record<string, string>;
}

const STORE = 'node_modules/.planned';
const CORE = `${SCOPE}/core`;
/** These find `@types/express` from where they lie, so no two packages can share one. */
const NEEDS_EXPRESS = /\/(express|server-legacy)$/;
const releases = new Map<string, Release>();

function release(installedAs: string): Release {
  let known = releases.get(installedAs);
  if (!known) {
    const files = JSON.parse(
      readFileSync(new URL(`declarations/${installedAs.replace('/', '+')}.json`, import.meta.url), 'utf8'),
    );
    known = { version: JSON.parse(files['package.json']).version, files };
    releases.set(installedAs, known);
  }
  return known;
}

/** For a pin of another release, ours of the same major is nearer than what is installed. */
function shipped(name: string, range: string): Release | undefined {
  const withinMajor = `${range} || ${floorOf(range)?.split('.')[0]}`;
  const match = SHIPPED_DECLARATIONS[name]?.find((it) => satisfies(release(it).version, withinMajor));
  return match === undefined ? undefined : release(match);
}

export function absolute({ workspace }: Project, path: string): string {
  return posix.join(toPosix(workspace.root), path);
}

/** The v2 packages that each package's own files and its dependencies import, with what those need in turn. */
function v2Imports(project: Project): Map<Package, Set<string>> {
  const peersOf = (pkg: Package): string[] =>
    pkg.dependencyNames().some((it) => it in UPGRADES) ? pkg.dependencyNames().filter((it) => it in V2_RANGES) : [];
  const byPackage = new Map(project.packages.map((pkg) => [pkg, new Set(peersOf(pkg).flatMap((it) => [it, CORE]))]));
  for (const document of project.documents.filter(({ text }) => text.includes(SCOPE))) {
    const names = specifiersOf(document)
      .map(packageNameOf)
      .filter((name) => name in V2_RANGES);
    const pkg = project.packageOf(document.path);
    const needed = names.flatMap((name) => [name, CORE, ...(PEERS[name] ?? [])]).filter((name) => name in V2_RANGES);
    byPackage.set(pkg, new Set([...(byPackage.get(pkg) ?? []), ...needed]));
  }
  return byPackage;
}

export function overlayOf(project: Project): Overlay {
  const { workspace } = project;
  const overlay: Overlay = { files: {}, symlinks: {} };
  for (const path of workspace.overridden)
    overlay.files[absolute(project, path)] = workspace.read(path)?.text.replace(/^\uFEFF/, '') ?? '';

  const firstCopies = new Map<string, string>();
  const lay = (folder: string, name: string, { version, files }: Release, variant = ''): void => {
    const home = absolute(project, posix.join(folder, 'node_modules', name));
    const key = `${name} ${version} ${variant}`;
    const first = firstCopies.get(key);
    // Files that are laid over a link, such as pnpm's, would be read from where it leads.
    const store = first ?? absolute(project, posix.join(folder, STORE, name));
    overlay.symlinks[home] = { target: store };
    if (first) return;
    firstCopies.set(key, store);
    for (const [path, text] of Object.entries(files)) overlay.files[`${store}/${path}`] = text;
  };

  const laidZod = new Map<Package | undefined, Release>();
  for (const pkg of project.packages.toSorted((a, b) => a.folder.length - b.folder.length)) {
    for (const name of pkg.dependencyNames().filter((it) => it in SHIPPED_DECLARATIONS && !isSdkSpecifier(it))) {
      const range = rangeOf(workspace, pkg, name) ?? '*';
      // What is installed above may be about to change for the package there.
      const isInherited =
        name === 'zod' &&
        laidZod.has(pkg.parent?.declarer(name)) &&
        !workspace.read(posix.join(pkg.folder, 'node_modules/zod/package.json'));
      const wanted =
        !isInherited && satisfies(pkg.installed(name)?.version ?? '', range) ? undefined : shipped(name, range);
      if (wanted) lay(pkg.folder, name, wanted, name === 'zod' ? '' : pkg.folder);
      if (wanted && name === 'zod') laidZod.set(pkg, wanted);
    }
  }

  // With no types for v1, the errors that a project has always had would look new.
  const onV1 = project.documents.filter((it) => it.text.includes(V1) && specifiersOf(it).some(isV1Specifier));
  for (const pkg of new Set(onV1.map(({ path }) => project.packageOf(path)))) {
    if (findInstalled(V1, absolute(project, pkg.folder))) continue;
    lay(pkg.folder, V1, release(V1), pkg.folder);
    const zod = laidZod.get(pkg.declarer('zod')) ?? (pkg.installed('zod') ? undefined : release('zod'));
    if (zod) lay(posix.join(pkg.folder, STORE, V1), 'zod', zod);
  }

  for (const [pkg, names] of v2Imports(project)) {
    const missing = [...names].filter((name) => !pkg.installed(name)?.version?.startsWith('2.'));
    if (missing.length === 0) continue;
    const zod = laidZod.get(pkg.declarer('zod'))?.version ?? pkg.installed('zod')?.version ?? '';
    const sharesZod = satisfies(zod, ZOD_4_RANGE);
    if (!sharesZod) lay(posix.join(pkg.folder, STORE, SCOPE), 'zod', release('zod'));
    for (const name of missing)
      lay(pkg.folder, name, release(name), NEEDS_EXPRESS.test(name) ? pkg.folder : sharesZod ? zod : '');
  }
  return overlay;
}
