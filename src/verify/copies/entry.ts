import { posix } from 'node:path';
import { UsageError } from '../../plan/usage-error.js';
import { SCOPE, V1 } from '../../sdk/packages.js';
import { builtFiles, ownerOf, sourceOfFile } from '../../workspace/build-output.js';
import { leavesOf } from '../../workspace/modules.js';
import { isInside, type Package } from '../../workspace/package.js';
import type { Project } from '../../workspace/project.js';

const STARTING_SCRIPT = /^(start|serve|server|dev|mcp)($|:)/;
const CODE_FILE = /(?<![\w./-])[\w./-]+\.[cm]?[jt]sx?(?![\w./-])/g;
const USUAL_ENTRIES = ['src/index', 'src/server', 'src/main', 'index', 'server'];

export interface Entry {
  /** The file to run: a source, or what the build writes if the side is built. */
  path: string;
  source?: string;
}

export interface Entries {
  owner: Package;
  /** Likeliest first. */
  candidates: Entry[];
}

/** What the package runs as a program. */
function programsOf({ manifest }: Package): string[] {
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
  return [...bins, ...files];
}

function usesSdk(pkg: Package): boolean {
  return [V1, `${SCOPE}/server`].some((name) => pkg.range(name) !== undefined);
}

/** Finds the file that starts a server. */
export class EntryFinder {
  constructor(
    private readonly project: Project,
    private readonly isBuilt: boolean,
  ) {}

  /** The entry that the user named, if this copy has it. */
  named(path: string): Entries | undefined {
    const owner = ownerOf(this.project, path);
    const candidates = this.entriesAt(owner, [path]);
    return candidates.length > 0 ? { owner, candidates } : undefined;
  }

  /** From `bin`, the scripts or `main` of the package at `folder`, or else of the one server below it. */
  inFolder(folder: string): Entries {
    const own = this.entriesOf(ownerOf(this.project, folder));
    if (own.candidates.length > 0 && usesSdk(own.owner)) return own;
    const below = this.project.packages
      .filter((it) => usesSdk(it) && isInside(it.folder, folder))
      .map((it) => this.entriesOf(it))
      .filter(({ candidates }) => candidates.length > 0);
    const programs = below.filter((it) => programsOf(it.owner).length > 0);
    const found = programs.length > 0 ? programs : below;
    if (found.length > 1) {
      const paths = found.map(({ candidates }) => candidates[0]?.path);
      throw new UsageError(`There are several servers. Name one as the entry: ${paths.join(', ')}`);
    }
    return found[0] ?? own;
  }

  private entriesOf(owner: Package): Entries {
    const { main, module, exports } = owner.manifest;
    const imported = leavesOf([main, module, exports]).find((path) => !/\.(d\.[cm]?ts|json)$/.test(path)) ?? [];
    const inOwner = (paths: string[]): string[] => paths.map((path) => posix.join(owner.folder, path));
    const named = this.entriesAt(owner, inOwner([programsOf(owner), imported].flat()));
    return { owner, candidates: named.length > 0 ? named : this.entriesAt(owner, inOwner(USUAL_ENTRIES)).slice(0, 1) };
  }

  private entriesAt(owner: Package, paths: string[]): Entry[] {
    const built = this.isBuilt ? [...builtFiles(this.project, owner)] : [];
    const entries = paths.flatMap((path): Entry[] => {
      const source = path.startsWith('..') ? undefined : sourceOfFile(this.project, path);
      if (this.isBuilt && source !== path && /\.[cm]?js$/.test(path)) return [{ path, source }];
      // The last is the one that the manifest names, if it names one.
      const output = built.findLast(([it, from]) => from === source && /js$/.test(it))?.[0];
      return source ? [{ path: output ?? source, source }] : [];
    });
    return [...new Map(entries.map((entry) => [entry.path, entry])).values()];
  }
}
