import { join, posix, relative } from 'node:path';
import { createFilesMatcher, createPathsMatcher, parseTsconfig, type TsConfigJsonResolved } from 'get-tsconfig';
import type { Project } from './project.js';
import { toPosix } from './workspace.js';

/** A tsconfig.json with all that it extends. All paths are relative to the project's root, except within `json`. */
export interface TsConfig {
  path: string;
  json: TsConfigJsonResolved;
  /** False if it, or something that it extends, could not be read. */
  isWhole: boolean;
  paths: [pattern: string, targets: string[]][];
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
  references: string[];
  includes(path: string): boolean;
}

/** Stands in for a base that is not installed. */
const EMPTY_BASE = 'mcp-migrate-empty-base.json';

/** get-tsconfig asks its cache before the disk, which lets it see unsaved and planned texts, and other bases. */
class WorkspaceReads extends Map<string, string> {
  readonly substitutes = new Map<string, string>();

  constructor(private readonly project: Project) {
    super();
  }

  override get(key: string): string | undefined {
    if (key.includes(EMPTY_BASE)) return '{}';
    const [, file] = /^readFileSync:(.*):utf8$/.exec(key) ?? [];
    const { workspace } = this.project;
    const text = file && workspace.read(toPosix(relative(workspace.root, file)))?.text.replace(/^\uFEFF/, '');
    if (!text) return super.get(key);
    return [...this.substitutes].reduce(
      (result, [name, path]) => result.replace(JSON.stringify(name), () => JSON.stringify(path)),
      text,
    );
  }
}

/** With nothing installed, a base that a workspace member provides is still at hand. */
function baseInWorkspace({ packages, workspace }: Project, name: string): string | undefined {
  const member = packages.find(({ manifest }) => manifest.name && `${name}/`.startsWith(`${manifest.name}/`));
  const stem = member && posix.join(member.folder, name.slice(member.manifest.name?.length));
  return stem && [stem, `${stem}.json`, `${stem}/tsconfig.json`].find((path) => workspace.paths.has(path));
}

function parseWithBases(project: Project, path: string): Pick<TsConfig, 'json' | 'isWhole'> {
  const { root } = project.workspace;
  const reads = new WorkspaceReads(project);
  for (let isWhole = true; ; ) {
    try {
      return { json: parseTsconfig(join(root, path), reads), isWhole };
    } catch (error) {
      const [, missing] = /^File '(.*)' not found/.exec((error as Error).message) ?? [];
      if (missing === undefined || reads.substitutes.has(missing)) return { json: {}, isWhole: false };
      const base = baseInWorkspace(project, missing);
      reads.substitutes.set(missing, join(root, base ?? EMPTY_BASE));
      isWhole &&= base !== undefined;
    }
  }
}

export function readTsConfig(project: Project, path: string): TsConfig {
  const { root } = project.workspace;
  const { json, isWhole } = parseWithBases(project, path);
  const fromRoot = (it: string): string => toPosix(relative(root, it)) || '.';
  const located = (it: string): string => posix.join(posix.dirname(path), it).replace(/\/$/, '');
  const { paths = {}, baseUrl, outDir, rootDir } = json.compilerOptions ?? {};
  const result = { path: join(root, path), config: json };
  let matcher: ReturnType<typeof createFilesMatcher> | undefined;
  const targetsOf = (pattern: string): string[] => {
    try {
      return (createPathsMatcher(result)?.(pattern) ?? []).map(fromRoot);
    } catch {
      // The project's own compiler refuses such `paths` too.
      return [];
    }
  };
  return {
    path,
    json,
    isWhole,
    paths: Object.keys(paths ?? {}).map((pattern) => [pattern, targetsOf(pattern)]),
    baseUrl: baseUrl ? located(baseUrl) : undefined,
    outDir: outDir ? located(outDir) : undefined,
    rootDir: rootDir ? located(rootDir) : undefined,
    references: (json.references ?? []).map((it) =>
      located(it.path.endsWith('.json') ? it.path : `${it.path}/tsconfig.json`),
    ),
    includes(file) {
      matcher ??= createFilesMatcher(result, true);
      return matcher(join(root, file)) !== undefined;
    },
  };
}
