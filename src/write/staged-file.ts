import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { foldersUpFrom } from '../workspace/find-root.js';
import { isInside, writablePath } from '../workspace/project-path.js';

/** A file whose next text waits beside it, so that one rename replaces it whole. */
export class StagedFile {
  private readonly target: string;
  private readonly staging: string;
  private createdFolder: string | undefined;

  constructor(root: string, path: string, index: number) {
    this.target = writablePath(root, path);
    this.staging = join(dirname(this.target), `.mcp-migrate-${index}.tmp`);
  }

  /** Whether the file has just these bytes, or with no text, does not exist. */
  hasText(text: string | undefined): boolean {
    const stats = statSync(this.target, { throwIfNoEntry: false });
    if (text === undefined || !stats) return text === undefined && !stats;
    return stats.isFile() && readFileSync(this.target).equals(Buffer.from(text));
  }

  stage(text: string): void {
    const stats = statSync(this.target, { throwIfNoEntry: false });
    // A rename would replace a read-only file without complaint, and root may write to any.
    if (stats && !(stats.mode & 0o222)) throw new Error('the file is read-only');
    if (stats) accessSync(this.target, constants.W_OK);
    else this.createdFolder = mkdirSync(dirname(this.target), { recursive: true });
    const descriptor = openSync(this.staging, 'wx', stats?.mode);
    try {
      writeFileSync(descriptor, text);
      if (stats && process.getuid?.() === 0) fchownSync(descriptor, stats.uid, stats.gid);
      if (stats) fchmodSync(descriptor, stats.mode);
    } finally {
      closeSync(descriptor);
    }
  }

  commit(): void {
    renameSync(this.staging, this.target);
  }

  remove(): void {
    rmSync(this.target);
  }

  discard(): void {
    rmSync(this.staging, { force: true });
  }

  /** Puts `before` back if the file holds `after`. Any other text is someone else's, and stays. */
  revert(before: string | undefined, after: string | undefined): void {
    if (!this.hasText(after)) return;
    if (before === undefined) this.remove();
    else {
      this.stage(before);
      this.commit();
    }
  }

  /** Removes the folders that `stage` made for a new file. */
  removeEmptyFolders(): void {
    for (const folder of foldersUpFrom(dirname(this.target))) {
      if (!this.createdFolder || !isInside(this.createdFolder, folder) || readdirSync(folder).length > 0) return;
      rmdirSync(folder);
    }
  }
}
