import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { PlanOptions } from '../plan/plan.js';
import { loadWorkspace } from '../planner/engine.js';
import { SCOPE } from '../sdk/packages.js';
import { MANIFESTS } from '../workspace/find-root.js';
import { isInside, realPathOf } from '../workspace/project-path.js';
import { locateFile } from '../write/locate-file.js';
import { Project } from './project.js';

/** A file that the editor named. */
export interface Place {
  project: Project;
  path: string;
  uri: string;
}

export interface OpenFile extends Place {
  document: TextDocument;
}

const absolute = ({ project, path }: Omit<Place, 'uri'>): string => join(project.root, path);
const pathIn = ({ root }: Project, file: string): string => relative(root, file).replaceAll('\\', '/');

/** Matches the editor's folders and documents with the projects that they belong to. */
export class OpenFiles {
  private readonly projectsByRoot = new Map<string, Project>();
  private readonly files = new Map<string, OpenFile>();
  options: PlanOptions = {};
  /** The editor's folders, as it names them. */
  folders: string[] = [];

  get projects(): Project[] {
    return [...this.projectsByRoot.values()];
  }

  get(uri: string): OpenFile | undefined {
    return this.files.get(uri);
  }

  all(): OpenFile[] {
    return [...this.files.values()];
  }

  locate(uri: string): Place {
    const named = fileURLToPath(uri);
    const { root, path } = locateFile(named);
    let project = this.projectsByRoot.get(root);
    if (!project) {
      const above = resolve(named, ...path.split('/').map(() => '..'));
      project = new Project(root, realPathOf(above) === root ? above : root, this.options);
      this.projectsByRoot.set(root, project);
      for (const file of this.all()) this.share(file);
    }
    return { project, path, uri };
  }

  /** Finds the projects in the editor's folders that use the SDK, so that their closed files get marks too. */
  discover(): void {
    for (const folder of this.folders.filter((it) => existsSync(it))) {
      const [disk, real] = [loadWorkspace({ cwd: folder }), realPathOf(folder)];
      for (const path of disk.paths) {
        if (!MANIFESTS.includes(basename(path)) || !disk.read(path)?.text.includes(SCOPE)) continue;
        const file = join(disk.root, path);
        this.locate(pathToFileURL(isInside(real, file) ? join(folder, relative(real, file)) : file).href);
      }
    }
  }

  update(document: TextDocument): void {
    const { uri } = document;
    if (!uri.startsWith('file:') || uri.includes('/node_modules/')) return;
    const file = { ...(this.files.get(uri) ?? this.locate(uri)), document };
    this.files.set(uri, file);
    this.share(file);
  }

  close(uri: string): void {
    const file = this.files.get(uri);
    if (!file) return;
    this.files.delete(uri);
    for (const project of this.projectsAround(absolute(file))) project.closeBuffer(pathIn(project, absolute(file)));
  }

  /** Forgets the projects that were known only through a file which has been closed. */
  diskChanged(): void {
    for (const project of this.projects) {
      const isWanted =
        this.all().some((file) => file.project === project) ||
        this.folders.some((it) => isInside(it, project.namedRoot) || isInside(project.namedRoot, it));
      if (isWanted && existsSync(project.root)) project.diskChanged();
      else this.projectsByRoot.delete(project.root);
    }
  }

  /** Whether the file's marks come from this project: it is the innermost, and the editor has the file in view. */
  isShown(project: Project, path: string): boolean {
    const [innermost] = this.projectsAround(absolute({ project, path })).sort((a, b) => b.root.length - a.root.length);
    const named = join(project.namedRoot, path);
    const isInFolder = this.folders.length === 0 || this.folders.some((it) => isInside(it, named));
    return innermost === project && (isInFolder || !path.includes('/'));
  }

  /** Names a file of the project as the editor would. */
  identify(project: Project, path: string): { uri: string; version: number | null } {
    const open = this.all().find((file) => absolute(file) === absolute({ project, path }));
    if (open) return { uri: open.uri, version: open.document.version };
    return { uri: pathToFileURL(join(project.namedRoot, path)).href, version: null };
  }

  private projectsAround(file: string): Project[] {
    return this.projects.filter(({ root }) => isInside(root, file));
  }

  /** A project can lie inside another, whose plan then covers its files too. */
  private share(file: OpenFile): void {
    for (const project of this.projectsAround(absolute(file)))
      project.setBuffer(pathIn(project, absolute(file)), file.document.getText());
  }
}
