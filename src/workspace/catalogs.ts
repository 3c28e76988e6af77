// The catalogs of pnpm, yarn and bun, which hold ranges for a whole workspace.

import { readJson } from './package.js';
import type { Workspace } from './workspace.js';
import { readYamlMap } from './yaml.js';

export interface CatalogEntry {
  file: string;
  /** The keys that lead to the catalog. */
  keys: string[];
  range: string;
}

export const YAML_CONFIGS = ['pnpm-workspace.yaml', '.yarnrc.yml'];

export function valueAt(data: unknown, keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);
}

export function readConfig(workspace: Workspace, file: string): unknown {
  const text = workspace.read(file)?.text;
  return text === undefined || file.endsWith('.json') ? readJson(workspace, file) : readYamlMap(text);
}

/** `reference` is `catalog:` or `catalog:name`. */
export function catalogEntry(workspace: Workspace, reference: string, dependency: string): CatalogEntry | undefined {
  const name = reference.slice('catalog:'.length) || 'default';
  const places = name === 'default' ? [['catalog'], ['catalogs', name]] : [['catalogs', name]];
  for (const file of [...YAML_CONFIGS, 'package.json']) {
    const data = readConfig(workspace, file);
    for (const keys of places.flatMap((place) => [place, ['workspaces', ...place]])) {
      const range = valueAt(data, [...keys, dependency]);
      if (range !== undefined) return { file, keys, range: String(range) };
    }
  }
  return undefined;
}
