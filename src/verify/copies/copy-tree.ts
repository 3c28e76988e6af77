import fs from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import { foldersFrom } from '../../workspace/package.js';
import { counterpartOf, isInstalledPath } from './copy.js';

const NEVER_COPIED = new Set(['node_modules', '.git', '.yarn']);
/** An ignored file or folder may be needed to start, as .env is. One that is larger than this is a cache or data. */
const IGNORED_LIMIT = { bytes: 50 * 2 ** 20, files: 3000 };

function isSmall(path: string, left = { ...IGNORED_LIMIT }): boolean {
  const stats = fs.lstatSync(path);
  left.bytes -= stats.size;
  if (--left.files < 0 || left.bytes < 0) return false;
  if (!stats.isDirectory()) return true;
  return fs.readdirSync(path).every((name) => NEVER_COPIED.has(name) || isSmall(join(path, name), left));
}

/** Fills one copy of the project, such that no path in it leads to a file of the user's. */
export class TreeCopier {
  /** The files that were copied although they are not listed. */
  readonly ignored: string[] = [];
  private readonly listedFolders: Set<string>;
  /** Where each folder from outside the project went, so that links in a circle come to an end. */
  private readonly broughtIn = new Map<string, string>();

  constructor(
    private readonly place: { source: string; root: string; scratch: string },
    private readonly listed: Set<string>,
    private readonly withListed: boolean,
  ) {
    this.listedFolders = new Set([...listed].flatMap((path) => foldersFrom(posix.dirname(path))));
  }

  /** Leaves alone what the copy already has. */
  copyFolder(from: string, folder: string, isIgnored: boolean): void {
    for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      const [real, to] = [join(from, entry.name), join(this.place.root, path)];
      const isListed = this.listed.has(path) || this.listedFolders.has(path);
      if (NEVER_COPIED.has(entry.name) || real === this.place.scratch) continue;
      if ((this.listed.has(path) && !this.withListed) || (!isListed && !isIgnored && !isSmall(real))) continue;
      const existing = fs.lstatSync(to, { throwIfNoEntry: false });
      if (existing && !(existing.isDirectory() && entry.isDirectory())) continue;
      if (entry.isSymbolicLink()) this.copyLink(real, path);
      else this.copyEntry(real, path, entry, isListed);
    }
  }

  /** git checks a link out as it was committed, which may be with the path of the user's files. */
  confineCommittedLink(path: string): void {
    const link = join(this.place.root, path);
    const target = resolve(this.place.source, dirname(path), fs.readlinkSync(link));
    fs.rmSync(link);
    const own = counterpartOf(target, this.place);
    if (own) fs.symlinkSync(own, link);
    else this.copyLink(target, path);
  }

  private copyEntry(from: string, path: string, kind: fs.Dirent | fs.Stats, isListed: boolean): void {
    const to = join(this.place.root, path);
    if (kind.isDirectory()) {
      fs.mkdirSync(to, { recursive: true });
      this.copyFolder(from, path, !isListed);
    } else if (kind.isFile()) {
      fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
      if (!isListed) this.ignored.push(path);
    }
  }

  /** A link that leaves the project becomes a copy of what it leads to, unless that is an installed package. */
  private copyLink(from: string, path: string): void {
    if (!fs.existsSync(from)) return;
    const [target, to] = [fs.realpathSync(from), join(this.place.root, path)];
    const stats = fs.statSync(target);
    const isInstalled = isInstalledPath(relative(this.place.source, target));
    const known = isInstalled ? target : (counterpartOf(target, this.place) ?? this.broughtIn.get(target));
    if (known) {
      // Windows lets anyone make a junction. A link to a file takes a privilege, which whoever made this one has.
      fs.symlinkSync(known, to, stats.isDirectory() ? 'junction' : 'file');
    } else if (isSmall(target)) {
      if (stats.isDirectory()) this.broughtIn.set(target, to);
      this.copyEntry(target, path, stats, false);
    }
  }
}
