import { join } from 'node:path';
import { CancellationTokenSource, type Connection, type Diagnostic } from 'vscode-languageserver/node';
import { SOURCE } from './diagnostics.js';
import type { OpenFiles } from './open-files.js';
import { withProgress } from './progress.js';
import type { Project } from './project.js';
import { ProjectMarks } from './project-marks.js';

/** Long enough for the keystrokes that queued up during one plan to be read before the next. */
const OPEN_FILES_MS = 5;
const CLOSED_FILES_MS = 200;
const CHECK_MS = 1000;

/** Keeps the editor's list of problems current: open files at once, and the slower work in a pause. */
export class Problems {
  private readonly marks = new WeakMap<Project, ProjectMarks>();
  /** What the editor now shows, by the absolute path of each file. */
  private readonly shown = new Map<string, { uri: string; json: string }>();
  private timer?: NodeJS.Timeout;
  private running?: { project: Project; revision: number; stopper: CancellationTokenSource };

  constructor(
    private readonly connection: Connection,
    private readonly files: OpenFiles,
  ) {}

  marksOf(project: Project): ProjectMarks {
    const marks = this.marks.get(project) ?? new ProjectMarks(project);
    this.marks.set(project, marks);
    return marks;
  }

  refresh(): void {
    if (this.running && this.running.revision !== this.running.project.revision) this.running.stopper.cancel();
    this.after(OPEN_FILES_MS, () => {
      this.publishOpen();
      this.after(CLOSED_FILES_MS, () => {
        this.publishClosed();
        this.after(CHECK_MS, () => this.checkNext());
      });
    });
  }

  private after(delay: number, work: () => unknown): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      try {
        await work();
      } catch (error) {
        this.connection.console.warn(`${SOURCE}: ${(error as Error).message}`);
      }
    }, delay);
  }

  private publishOpen(): void {
    for (const { project, path, uri, document } of this.files.all()) {
      const diagnostics = this.marksOf(project).of(path, document.getText());
      this.shown.set(join(project.root, path), { uri, json: '' });
      void this.connection.sendDiagnostics({ uri, version: document.version, diagnostics });
    }
  }

  private publishClosed(): void {
    const current = new Set(this.files.all().map(({ project, path }) => join(project.root, path)));
    for (const project of this.files.projects) {
      const marks = this.marksOf(project);
      for (const path of marks.paths()) {
        const file = join(project.root, path);
        if (current.has(file) || !this.files.isShown(project, path)) continue;
        const text = project.textOf(path);
        if (text === undefined) continue;
        current.add(file);
        this.send(file, this.files.identify(project, path).uri, withoutBom(text, marks.of(path, text)));
      }
    }
    for (const [file, { uri }] of this.shown) {
      if (current.has(file)) continue;
      this.send(file, uri, []);
      this.shown.delete(file);
    }
  }

  private send(file: string, uri: string, diagnostics: Diagnostic[]): void {
    const json = JSON.stringify(diagnostics);
    if (json !== (this.shown.get(file)?.json ?? '[]')) void this.connection.sendDiagnostics({ uri, diagnostics });
    this.shown.set(file, { uri, json });
  }

  /** One project at a time, and the refresh at its end brings the next. */
  private async checkNext(): Promise<void> {
    if (this.running || this.files.options.typecheck === false) return;
    const project = this.files.projects.find((it) => this.marksOf(it).needsCheck && it.usesSdk());
    if (!project) return;
    const { revision } = project;
    const stopper = new CancellationTokenSource();
    this.running = { project, revision, stopper };
    const result = await withProgress(this.connection, 'Checking the MCP migration', stopper.token, (progress) =>
      project.checkedPlan('.', progress),
    ).then(
      (plan) => ({ plan }),
      (error: Error) => (error.name === 'AbortError' ? {} : { error }),
    );
    this.running = undefined;
    this.marksOf(project).setChecked(revision, result);
    this.refresh();
  }
}

/** An editor keeps the byte order mark of a closed file out of its positions. */
function withoutBom(text: string, diagnostics: Diagnostic[]): Diagnostic[] {
  if (!text.startsWith('\uFEFF')) return diagnostics;
  const shifted = ({ line, character }: Diagnostic['range']['start']): Diagnostic['range']['start'] => ({
    line,
    character: line === 0 ? Math.max(0, character - 1) : character,
  });
  return diagnostics.map((it) => ({ ...it, range: { start: shifted(it.range.start), end: shifted(it.range.end) } }));
}
