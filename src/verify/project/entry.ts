import { posix } from 'node:path';
import { UsageError } from '../../plan/usage-error.js';
import { importTargets, sourceOf } from './build-output.js';
import { declaredIn, isInside, ownerOf, type Package, V1_PACKAGE, V2_PACKAGE } from './packages.js';
import type { Copy } from './scratch.js';

const STARTING_SCRIPT = /^(start|serve|server|dev|mcp)($|:)/;
const CODE_FILE = /(?<![\w./-])[\w./-]+\.[cm]?[jt]sx?(?![\w./-])/g;
const USUAL_ENTRIES = ['src/index', 'src/server', 'src/main', 'index', 'server'];

export interface Entries {
  owner: Package;
  /** Likeliest first. */
  paths: string[];
}

/** What the package runs as a program. */
function programsOf({ manifest }: Package): { bins: string[]; scripts: string[] } {
  const { bin = {}, scripts = {} } = manifest;
  const mcpFirst = ([a]: string[], [b]: string[]): number => Number(/mcp/.test(b ?? '')) - Number(/mcp/.test(a ?? ''));
  const bins =
    typeof bin === 'string'
      ? [bin]
      : Object.entries(bin)
          .sort(mcpFirst)
          .map(([, path]) => path);
  // Of a chain such as `node build.js && node dist/index.js`, only the last command serves.
  const files = Object.entries(scripts)
    .filter(([name]) => STARTING_SCRIPT.test(name))
    .flatMap(([, command]) => command.split('&&').at(-1)?.match(CODE_FILE)?.at(-1) ?? []);
  return { bins, scripts: files };
}

function entriesOf(copy: Copy, owner: Package): Entries {
  const { bins, scripts } = programsOf(owner);
  const toSources = (paths: string[]): string[] =>
    paths.flatMap((path) => sourceOf(copy, owner, posix.join(owner.folder, path)) ?? []);
  const main = importTargets(owner.manifest).find((path) => !/\.(d\.[cm]?ts|json)$/.test(path)) ?? [];
  const named = toSources([bins, scripts, main].flat());
  return { owner, paths: [...new Set(named.length > 0 ? named : toSources(USUAL_ENTRIES).slice(0, 1))] };
}

/** The source of the entry that the user named, if this copy has it. */
export function namedEntry(copy: Copy, path: string): Entries | undefined {
  const owner = ownerOf(path, copy.packages);
  const source = owner && sourceOf(copy, owner, path);
  return owner && source ? { owner, paths: [source] } : undefined;
}

/** Finds the entry from `bin`, the scripts or `main` of the package at `folder`, or else of the one server below it. */
export function findEntries(copy: Copy, folder: string): Entries {
  const usesSdk = ({ manifest }: Package): boolean => [V1_PACKAGE, V2_PACKAGE].some((it) => it in declaredIn(manifest));
  const owner = ownerOf(folder, copy.packages);
  const own = owner && entriesOf(copy, owner);
  if (own?.paths.length && usesSdk(own.owner)) return own;
  const below = copy.packages
    .filter((it) => usesSdk(it) && isInside(it.folder, folder))
    .map((it) => entriesOf(copy, it))
    .filter(({ paths }) => paths.length > 0);
  const programs = below.filter((it) => Object.values(programsOf(it.owner)).flat().length > 0);
  const found = programs.length > 0 ? programs : below;
  if (found.length > 1) {
    throw new UsageError(
      `There are several servers. Name one as the entry: ${found.map((it) => it.paths[0]).join(', ')}`,
    );
  }
  const entries = found[0] ?? own;
  if (entries?.paths.length) return entries;
  throw new UsageError('No server was found from bin, main or the scripts of package.json. Name its file as the entry');
}
