import { join, posix } from 'node:path';
import { parse } from 'yaml';
import { readText } from './packages.js';
import type { Copy } from './scratch.js';

export interface Versions {
  /** The range that a `catalog:` specifier stands for. Any other is returned as it is. */
  rangeOf(name: string, specifier: string): string;
  lockedIn(folder: string, name: string, specifier: string): string | undefined;
}

function once<Value>(make: () => Value): () => Value {
  let made: [Value] | undefined;
  return () => {
    made ??= [make()];
    return made[0];
  };
}

/** What the copy's lockfile and catalogs say. Each file is read when it is first needed. */
export function versionsOf({ root, files }: Copy): Versions {
  const text = (name: string): string => (files.has(name) ? readText(join(root, name)) : '');
  const npm = once(() => JSON.parse(text('npm-shrinkwrap.json') || text('package-lock.json') || '{}'));
  // What follows the importers is large, and not needed.
  const pnpm = once(() => parse(text('pnpm-lock.yaml').split(/^packages:/m)[0] ?? '') ?? {});
  const yarn = once(() => text('yarn.lock').split(/\r?\n(?=\S)/));
  const workspace = once(() => parse(text('pnpm-workspace.yaml')) ?? {});
  return {
    rangeOf(name, specifier) {
      if (!specifier.startsWith('catalog:')) return specifier;
      const catalog = specifier.slice('catalog:'.length) || 'default';
      return (workspace().catalogs?.[catalog] ?? workspace().catalog)?.[name] ?? specifier;
    },
    lockedIn(folder, name, specifier) {
      const byNpm = [folder, '.'].map((it) => npm().packages?.[posix.join(it, 'node_modules', name)]).find(Boolean);
      const importer = pnpm().importers?.[folder] ?? pnpm();
      const byPnpm = importer.dependencies?.[name] ?? importer.devDependencies?.[name];
      const keys = [`${name}@${specifier}`, `${name}@npm:${specifier}`];
      const byYarn = yarn().find((block) => block.split(/"?(?:, |:\r?\n)"?|^"/).some((key) => keys.includes(key)));
      return byNpm?.version ?? byPnpm?.version?.replace(/\(.*/, '') ?? byYarn?.match(/^ +version:? "?([^"\s]+)/m)?.[1];
    },
  };
}
