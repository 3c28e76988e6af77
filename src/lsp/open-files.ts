import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { PlanOptions } from '../plan/plan.js';
import { realPathOf } from '../workspace/project-path.js';
import { locateFile } from '../write/locate-file.js';
import { Project } from './project.js';

/** A file or folder that the editor named. */
export interface Place {
  project: Project;
  path: string;
  uri: string;
}

export interface OpenFile extends Place {
  document: TextDocument;
}

/** Matches the editor's documents with the projects that they belong to. */
export class OpenFiles {
  private readonly projects = new Map<string, Project>();
  private readonly files = new Map<string, OpenFile>();
  options: PlanOptions = {};

  get(uri: string): OpenFile | undefined {
    return this.files.get(uri);
  }

  all(): OpenFile[] {
    return [...this.files.values()];
  }

  locate(uri: string): Place {
    const { root, path } = locateFile(fileURLToPath(uri));
    const project = this.projects.get(root) ?? new Project(root, this.options);
    this.projects.set(root, project);
    return { project, path, uri };
  }

  update(document: TextDocument): void {
    const { uri } = document;
    if (!uri.startsWith('file:') || uri.includes('/node_modules/')) return;
    const file = { ...(this.files.get(uri) ?? this.locate(uri)), document };
    this.files.set(uri, file);
    file.project.setBuffer(file.path, document.getText());
  }

  close(uri: string): void {
    const file = this.files.get(uri);
    this.files.delete(uri);
    file?.project.closeBuffer(file.path);
  }

  diskChanged(): void {
    for (const [root, project] of this.projects) {
      if (project.hasBuffers) project.diskChanged();
      else this.projects.delete(root);
    }
  }

  /** Names another file of the project as the editor would, which may have reached the project through a link. */
  identify(from: Place, path: string): { uri: string; version: number | null } {
    const open = this.all().find((file) => file.project === from.project && file.path === path);
    if (open) return { uri: open.uri, version: open.document.version };
    const named = fileURLToPath(from.uri);
    const suffix = join('/', from.path);
    const root = named.slice(0, -suffix.length);
    const isRoot = named.endsWith(suffix) && realPathOf(root) === from.project.root;
    return { uri: pathToFileURL(join(isRoot ? root : from.project.root, path)).href, version: null };
  }
}
