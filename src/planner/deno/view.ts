// Shows Deno code to the rules as Node code: with bare specifiers, and a package.json that declares what they name.
import { posix } from 'node:path';
import { replace, type Span } from '../../edit/edits.js';
import { isSdkSpecifier, V1 } from '../../sdk/packages.js';
import type { Document } from '../../syntax/source.js';
import { DENO_CONFIGS } from '../../workspace/find-root.js';
import { closure, specifiersOf } from '../../workspace/import-graph.js';
import {
  type ImportMap,
  importMapsOf,
  type NpmSpecifier,
  plainEntry,
  readNpmSpecifier,
} from '../../workspace/import-maps.js';
import { declaredIn, foldersFrom, isInside, type Manifest, readJson } from '../../workspace/package.js';
import type { Project } from '../../workspace/project.js';
import { floorOf } from '../../workspace/versions.js';
import type { Workspace } from '../../workspace/workspace.js';
import { Draft } from '../draft.js';
import { type Revision, type Revisions, workspaceWith } from '../revisions.js';
import { namesSdk } from '../survey.js';

/** A folder of Deno code that gets its packages from one place. */
export interface DenoScope {
  folder: string;
  maps: ImportMap[];
  /** For each file, its `npm:` specifiers by their bare form. */
  inline: Map<string, Map<string, string>>;
  /** The package.json in the folder, if there really is one. */
  real?: Manifest;
  /** What the rules are told that it declares. */
  ranges: Record<string, string>;
}

export interface DenoView {
  original: Workspace;
  workspace: Workspace;
  scopes: DenoScope[];
  /** From the real sources to those of the view. */
  revisions: Revisions;
}

export const manifestPathOf = ({ folder }: DenoScope): string => posix.join(folder, 'package.json');
/** Whether the rules work on the real package.json, which declares the same SDK for Node. */
export const sharesManifest = ({ real, ranges }: DenoScope): boolean =>
  Object.keys(declaredIn(real ?? {})).some((name) => (V1 in ranges ? name === V1 : isSdkSpecifier(name)));

/** The places of these specifiers, without their quotes. */
export function placesOf(text: string, specifier: string): Span[] {
  const places: Span[] = [];
  for (let start = text.indexOf(specifier); start >= 0; start = text.indexOf(specifier, start + 1)) {
    const end = start + specifier.length;
    if (
      /['"`]/.test(text[end] ?? '') &&
      /\b(from|import|require|mock)[\s(]*['"`]$/.test(text.slice(Math.max(0, start - 80), start))
    )
      places.push({ start, end });
  }
  return places;
}

/** For code with no import map: the folder that holds a file and all that it shares code with. */
function folderAround({ graph }: Project, path: string): string {
  const linked = [
    ...closure(
      closure([path], (it) => graph.importersOf(it)),
      (it) => graph.importsOf(it),
    ),
  ];
  return foldersFrom(posix.dirname(path)).find((folder) => linked.every((it) => isInside(it, folder))) ?? '.';
}

/** No range means the newest release, or the one that deno.lock holds. */
function rangeOf(workspace: Workspace, folder: string, { name, range }: NpmSpecifier): string {
  if (floorOf(range || undefined)) return range;
  const locks = foldersFrom(folder).map((it) =>
    readJson<{ specifiers?: Record<string, string> }>(workspace, posix.join(it, 'deno.lock')),
  );
  const locked = locks.find(Boolean)?.specifiers?.[`npm:${name}@${range || '*'}`];
  return locked ? `^${locked.replace(/_.*/, '')}` : '*';
}

function scopeAt(workspace: Workspace, folder: string, maps: ImportMap[], documents: Document[]): DenoScope {
  const scope: DenoScope = { folder, maps, inline: new Map(), ranges: {} };
  scope.real = readJson<Manifest>(workspace, manifestPathOf(scope));
  const { ranges } = scope;
  Object.assign(ranges, declaredIn(scope.real ?? {}));
  const majorOf = (range: string | undefined): string | undefined => floorOf(range)?.split('.')[0];
  /** A second major of a package stays as it is written, and so is unknown to the rules. */
  const declare = (specifier: NpmSpecifier): boolean => {
    const range = rangeOf(workspace, folder, specifier);
    ranges[specifier.name] ??= range;
    return specifier.name === V1 || majorOf(ranges[specifier.name]) === majorOf(range);
  };
  for (const entry of maps.flatMap(({ imports }) => imports.flatMap((it) => plainEntry(it) ?? []))) declare(entry);
  for (const document of documents.filter(({ text, isUtf8 }) => isUtf8 && text.includes('npm:'))) {
    const all = specifiersOf(document);
    const byBare = new Map<string, string>();
    for (const written of all) {
      const specifier = readNpmSpecifier(written);
      const isOnlyForm = (bare: string): boolean => !all.includes(bare) && !byBare.has(bare);
      if (specifier && isOnlyForm(specifier.bare) && declare(specifier)) byBare.set(specifier.bare, written);
    }
    scope.inline.set(document.path, byBare);
  }
  // An alias declares no package, and its files still have to be looked at.
  if (maps.some(({ path }) => workspace.read(path)?.text.includes(V1))) ranges[V1] ??= '*';
  return scope;
}

export function scopeOf<T extends { folder: string }>(scopes: T[], path: string): T | undefined {
  return foldersFrom(posix.dirname(path)).flatMap((folder) => scopes.filter((it) => it.folder === folder))[0];
}

/** The import maps that `deno install` reads in this folder. */
export function importMapsAt(view: DenoView | undefined, folder: string): string[] {
  if (!DENO_CONFIGS.some((name) => view?.original.paths.has(posix.join(folder, name)))) return [];
  return view?.scopes.find((it) => it.folder === folder)?.maps.map(({ path }) => path) ?? [];
}

/** Undefined where no Deno code uses the SDK. */
export function denoViewOf(project: Project): DenoView | undefined {
  const { workspace, documents } = project;
  const maps = importMapsOf(workspace);
  const unmapped = documents.filter(
    (it) =>
      namesSdk(it) &&
      !scopeOf(maps, it.path) &&
      specifiersOf(it).some((name) => isSdkSpecifier(readNpmSpecifier(name)?.name ?? '')),
  );
  if (maps.length + unmapped.length === 0) return undefined;
  const around = [...new Set(unmapped.map(({ path }) => folderAround(project, path)))];
  const outermost = around.filter((folder) => !around.some((other) => other !== folder && isInside(folder, other)));
  const folders = [...new Set([...maps.map(({ folder }) => folder), ...outermost])].map((folder) => ({ folder }));
  const scopes = folders.map((it) =>
    scopeAt(
      workspace,
      it.folder,
      maps.filter(({ folder }) => folder === it.folder),
      documents.filter(({ path }) => scopeOf(folders, path) === it),
    ),
  );

  const revisions = new Map<string, Revision>();
  for (const [path, byBare] of scopes.flatMap(({ inline }) => [...inline])) {
    const draft = new Draft(path, workspace.read(path)?.text);
    for (const [bare, written] of byBare)
      draft.edits.push(...placesOf(draft.before ?? '', written).map((at) => replace(at, bare)));
    revisions.set(path, draft.revision());
  }
  const view = workspaceWith(workspace, revisions);
  for (const scope of scopes.filter((it) => !sharesManifest(it))) {
    const { name, workspaces } = (scope.real ?? {}) as { name?: string; workspaces?: unknown };
    const manifest = { name, workspaces, type: 'module', engines: { deno: '*' }, dependencies: scope.ranges };
    view.override(manifestPathOf(scope), JSON.stringify(manifest, null, 2));
  }
  return { original: workspace, workspace: view, scopes, revisions };
}
