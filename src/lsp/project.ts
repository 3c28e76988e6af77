import type { Plan, PlanOptions } from '../plan/plan.js';
import { loadWorkspace, planMigration, Workspace } from '../planner/engine.js';
import type { Document } from '../syntax/source.js';
import { refuseIfInterrupted } from '../write/journal.js';

/** One project as the editor has it: the disk, with the open buffers on top. */
export class Project {
  private readonly documents = new Map<string, Document | undefined>();
  private readonly buffers = new Map<string, string>();
  private workspace: Workspace | undefined;
  private readonly plans = new Map<string, Plan>();

  constructor(
    readonly root: string,
    private readonly options: PlanOptions,
  ) {}

  setBuffer(path: string, text: string): void {
    this.buffers.set(path, text);
    if (this.workspace?.paths.has(path) && this.documents.get(path)?.text === text) return;
    this.workspace?.override(path, text);
    this.plans.clear();
  }

  closeBuffer(path: string): void {
    this.buffers.delete(path);
    this.diskChanged();
  }

  get hasBuffers(): boolean {
    return this.buffers.size > 0;
  }

  /** The next plan reads the disk again. */
  diskChanged(): void {
    this.workspace = undefined;
    this.plans.clear();
  }

  /** The plan that `mcp-migrate FOLDER` would make if every buffer were saved. */
  plan(folder = '.', isChecked = false): Plan {
    this.workspace ??= this.load();
    const { isTarget } = this.workspace;
    const isInFolder = (path: string): boolean => path.startsWith(`${folder}/`) && isTarget(path);
    const workspace = folder === '.' ? this.workspace : this.workspace.fork(isInFolder);
    const plan =
      this.plans.get(`${folder} ${isChecked}`) ??
      planMigration(workspace, isChecked ? this.options : { ...this.options, typecheck: false, formatting: false });
    this.plans.set(`${folder} ${isChecked}`, plan);
    return plan;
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
