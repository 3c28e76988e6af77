import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { FileChange, Plan, PlanOptions } from '../plan/plan.js';
import { loadWorkspace, planMigration, Workspace } from '../planner/engine.js';
import { SCOPE } from '../sdk/packages.js';
import type { Document } from '../syntax/source.js';
import { MANIFESTS } from '../workspace/find-root.js';
import { foldersFrom } from '../workspace/package.js';
import { refuseIfInterrupted } from '../write/journal.js';
import { type Progress, planApart } from './plan-apart.js';

/** One project as the editor has it: the disk, with the open buffers on top. */
export class Project {
  /** Goes up whenever a plan may have become stale. */
  revision = 0;
  private readonly documents = new Map<string, Document | undefined>();
  private readonly buffers = new Map<string, string>();
  private loaded: Workspace | undefined;
  private quick: Plan | undefined;
  private checked = new Map<string, Plan>();

  constructor(
    readonly root: string,
    /** The root as the editor names it, which may be through a link. */
    readonly namedRoot: string,
    readonly options: PlanOptions,
  ) {}

  setBuffer(path: string, text: string): void {
    this.buffers.set(path, text);
    if (this.loaded?.paths.has(path) && this.documents.get(path)?.text === text) return;
    this.loaded?.override(path, text);
    this.outdate();
  }

  closeBuffer(path: string): void {
    this.buffers.delete(path);
    this.diskChanged();
  }

  /** The next plan reads the disk again. */
  diskChanged(): void {
    this.loaded = undefined;
    this.outdate();
  }

  textOf(path: string): string | undefined {
    return this.buffers.get(path) ?? (this.loaded ?? this.disk()).read(path)?.text;
  }

  /** Whether there is anything for a compiler to check, as far as the files that the last plan read can tell. */
  usesSdk(): boolean {
    return [...this.documents.values()].some((it) => it?.text.includes(SCOPE));
  }

  /** The folder of the nearest manifest at or above the path. */
  memberAround(path: string): string {
    const hasManifest = (folder: string): boolean => MANIFESTS.some((it) => existsSync(join(this.root, folder, it)));
    return foldersFrom(posix.normalize(path)).find(hasManifest) ?? '.';
  }

  /** The plan with no type check and no formatting, which is quick enough for each keystroke. */
  quickPlan(): Plan {
    this.loaded ??= this.load();
    this.quick ??= planMigration(this.loaded, { ...this.options, typecheck: false, formatting: false });
    return this.quick;
  }

  /** The plan that `mcp-migrate FOLDER` would make if every buffer were saved, and the `added` files written. */
  async checkedPlan(folder: string, progress: Progress, added: FileChange[] = []): Promise<Plan> {
    const { root, options, checked } = this;
    refuseIfInterrupted(root);
    const buffers = (): Map<string, string> =>
      new Map([...this.buffers, ...added.map((it) => [it.path, it.after] as const)]);
    const key = [folder, ...added.map(({ path }) => path)].join('\n');
    const plan = checked.get(key) ?? (await planApart({ root, folder, options, buffers: [...buffers()] }, progress));
    checked.set(key, plan);
    // A file can change during the check, and edits to a closed one carry no version that would show it.
    const [open, disk] = [buffers(), this.disk()];
    if (plan.changes.every(({ path, before }) => before === (open.get(path) ?? disk.read(path)?.text))) return plan;
    this.diskChanged();
    return this.checkedPlan(folder, progress, added);
  }

  private outdate(): void {
    this.quick = undefined;
    this.checked = new Map();
    this.revision++;
  }

  private disk(): Workspace {
    return new Workspace(this.root, new Set(), () => false);
  }

  /** Keeps each document whose text is the same, and with it the engine's parse. */
  private load(): Workspace {
    refuseIfInterrupted(this.root);
    const disk = loadWorkspace({ cwd: this.root });
    for (const [path, known] of this.documents) {
      if (!this.buffers.has(path) && disk.read(path)?.text !== known?.text) this.documents.set(path, disk.read(path));
    }
    const workspace = new Workspace(disk.root, disk.paths, disk.isTarget, this.documents);
    for (const [path, text] of this.buffers) workspace.override(path, text);
    return workspace;
  }
}
