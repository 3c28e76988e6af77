// What the lockfiles of npm, pnpm, Yarn and bun say. The large ones are searched as text, which parsing would take long.
import { posix } from 'node:path';
import { foldersFrom, type Manifest, type Package } from './package.js';
import type { Workspace } from './workspace.js';

const NPM_LOCKFILES = ['npm-shrinkwrap.json', 'package-lock.json'];
const TEXT_LOCKFILES = ['pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];
const npmLocks = new WeakMap<object, Record<string, Manifest>>();
const indexes = new WeakMap<object, LockIndex>();
/** An entry of a pnpm, Yarn or bun lockfile starts with `name@`, and goes on while it is indented. */
const ENTRY = /^( *)(?:"[^"\n]*": \[)?['"/]?(@?[^@\s'"]+)@.*(?:\r?\n\1 .*)*/gm;

interface LockIndex {
  text: string;
  /** By the name of the package that they lock. */
  entries: Map<string, string[]>;
  /** What pnpm says of each of the project's own packages, by folder. */
  importers: Map<string, string>;
}

interface Lockfile {
  name: string;
  document: { text: string };
  /** The package's folder, as seen from the lockfile. */
  member: string;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

function nearestLockfile(workspace: Workspace, pkg: Package, names: string[]): Lockfile | undefined {
  for (const folder of foldersFrom(pkg.folder)) {
    for (const name of names) {
      const document = workspace.read(posix.join(folder, name));
      if (document) return { name, document, member: posix.relative(`/${folder}`, `/${pkg.folder}`) || '.' };
    }
  }
  return undefined;
}

function indexOf({ document }: Lockfile): LockIndex {
  let index = indexes.get(document);
  if (index) return index;
  // From pnpm 11 on, a first document locks the package manager itself, and the project's comes last.
  const text = document.text.split(/^---\r?$/m).findLast((part) => part.trim() !== '') ?? '';
  index = { text, entries: new Map(), importers: new Map() };
  for (const [entry, , name = ''] of text.matchAll(ENTRY))
    index.entries.set(name, [...(index.entries.get(name) ?? []), entry]);
  const importers = /^importers:.*?(?=^\S|(?!.))/ms.exec(text)?.[0] ?? '';
  for (const block of importers.split(/^ {2}(?=\S)/m).slice(1))
    index.importers.set(block.replace(/:\s.*/s, '').replace(/^['"]|['"]$/g, ''), block);
  indexes.set(document, index);
  return index;
}

export function npmLockEntry(workspace: Workspace, pkg: Package, name: string): Manifest | undefined {
  const lockfile = nearestLockfile(workspace, pkg, NPM_LOCKFILES);
  if (!lockfile) return undefined;
  const { document, member } = lockfile;
  if (!npmLocks.has(document)) {
    try {
      npmLocks.set(document, JSON.parse(document.text.trimStart()).packages ?? {});
    } catch {
      // A lockfile in the middle of a merge says nothing, and the range still does.
      npmLocks.set(document, {});
    }
  }
  const entries = npmLocks.get(document);
  return foldersFrom(member)
    .map((folder) => entries?.[posix.join(folder, 'node_modules', name)])
    .find(Boolean);
}

export function textLockEntries(workspace: Workspace, pkg: Package, name: string): string[] {
  const lockfile = nearestLockfile(workspace, pkg, TEXT_LOCKFILES);
  return (lockfile && indexOf(lockfile).entries.get(name)) ?? [];
}

export function versionIn(entry: string | undefined = ''): string | undefined {
  return (/^ +version:? "?(\d[^"\s]*)/m.exec(entry) ?? /@(\d+\.\d+\.\d+[\w.-]*)/.exec(entry))?.[1];
}

/** What follows a YAML key, for as long as it is indented further. */
function yamlValue(text: string, key: string, indent: string): string | undefined {
  const pattern = `^${indent}['"]?${escapeRegExp(key)}['"]?:(.*(?:\\r?\\n(?:${indent} .*|(?=\\r?\\n)))*)`;
  return new RegExp(pattern, 'm').exec(text)?.[1];
}

function lockedByPnpm({ text, importers }: LockIndex, member: string, name: string): string | undefined {
  const entry =
    importers.size === 0
      ? yamlValue(text.replace(/^specifiers:.*(\r?\n .*)*/m, ''), name, '  ')
      : yamlValue(importers.get(member) ?? '', name, '      ');
  return /(?:^|version:) (\d+\.\d+\.\d+[\da-z.-]*)/.exec(entry ?? '')?.[1];
}

/** The version that the lockfile gives this very package, where it may hold several. `ranges` are as it asks for it. */
export function lockedVersion(workspace: Workspace, pkg: Package, name: string, ranges: string[]): string | undefined {
  const byNpm = npmLockEntry(workspace, pkg, name)?.version;
  const lockfile = byNpm ? undefined : nearestLockfile(workspace, pkg, TEXT_LOCKFILES);
  if (!lockfile) return byNpm;
  if (lockfile.name === 'pnpm-lock.yaml') return lockedByPnpm(indexOf(lockfile), lockfile.member, name);
  const entries = textLockEntries(workspace, pkg, name);
  const keysOf = (entry: string): string[] => (entry.trimStart().split(/:(?: \[|\r?\n)/)[0] ?? '').split(/"?, "?|"/);
  const keys =
    lockfile.name === 'bun.lock'
      ? [`${pkg.manifest.name}/${name}`, name]
      : ranges.flatMap((range) => [`${name}@${range}`, `${name}@npm:${range}`]);
  return versionIn(keys.map((key) => entries.find((entry) => keysOf(entry).includes(key))).find(Boolean));
}
