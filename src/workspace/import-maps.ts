// Deno's import maps, and the `npm:` specifiers that they and its sources hold.
import { posix } from 'node:path';
import { SCOPE } from '../sdk/packages.js';
import { readJson } from './package.js';
import type { Workspace } from './workspace.js';

export interface NpmSpecifier {
  name: string;
  /** Empty where it asks for the newest release. */
  range: string;
  /** As Node would write it. */
  bare: string;
}

export interface ImportMap {
  path: string;
  /** The folder whose code it is for. */
  folder: string;
  /** Only in deno.json does the entry of a package cover its subpaths. */
  isInConfig: boolean;
  imports: [key: string, target: string][];
  /** The entries that apply to some folders alone. */
  scoped: [key: string, target: string][];
}

const CONFIG = /(^|\/)deno\.jsonc?$/;
const OWN_FILE = /(^|\/)import[_-]?map\.json$/i;

export function readNpmSpecifier(specifier: string): NpmSpecifier | undefined {
  const [, name, range = '', subpath = ''] = /^npm:\/?((?:@[^/]+\/)?[^/@]+)(?:@([^/]+))?(\/.*)?$/.exec(specifier) ?? [];
  return name ? { name, range, bare: name + subpath } : undefined;
}

/** The package behind an entry that lets code import it as it would on Node. Any other entry is an alias. */
export function plainEntry([key, target]: [string, string]): NpmSpecifier | undefined {
  const specifier = readNpmSpecifier(target);
  return specifier?.bare === key ? specifier : undefined;
}

const entriesOf = (table: unknown): [string, string][] =>
  Object.entries(table ?? {}).filter(([, target]) => typeof target === 'string');

/** The import maps that name the SDK. */
export function importMapsOf(workspace: Workspace): ImportMap[] {
  const folders = new Map<string, string>();
  for (const path of workspace.paths) {
    if (OWN_FILE.test(path) && !folders.has(path)) folders.set(path, posix.dirname(path));
    if (!CONFIG.test(path)) continue;
    const folder = posix.dirname(path);
    const named = readJson<{ importMap?: unknown }>(workspace, path)?.importMap;
    folders.set(typeof named === 'string' ? posix.join(folder, named) : path, folder);
  }
  return [...folders].flatMap(([path, folder]) => {
    if (!workspace.paths.has(path) || !workspace.read(path)?.text.includes(SCOPE)) return [];
    const { imports, scopes } = readJson<{ imports?: unknown; scopes?: object }>(workspace, path) ?? {};
    const scoped = Object.values(scopes ?? {}).flatMap(entriesOf);
    return { path, folder, isInConfig: CONFIG.test(path), imports: entriesOf(imports), scoped };
  });
}
