// Sorts the files to check into programs, one for each tsconfig.
import { posix } from 'node:path';
import { packageNameOf, SCOPE } from '../sdk/packages.js';
import { isTypeScriptPath } from '../syntax/source.js';
import { closure, specifiersOf } from '../workspace/import-graph.js';
import type { Project } from '../workspace/project.js';
import type { TsConfig } from '../workspace/tsconfig.js';
import type { ProgramRequest } from './compiler.js';
import { compilerOptionsOf } from './compiler-options.js';
import { absolute } from './overlay.js';

/**
 * How far the project itself checks a file. `typed`: its compiler does. `excluded`: TypeScript that no tsconfig takes in.
 * `untyped`: JavaScript outside `checkJs`.
 */
export type Coverage = 'typed' | 'excluded' | 'untyped';

export interface Program extends ProgramRequest {
  config?: TsConfig;
  coverage: Map<string, Coverage>;
}

const DECLARES_GLOBALS = /\bdeclare (global|module)\b/;

function placeOf(project: Project, path: string): { config?: TsConfig; coverage: Coverage } {
  const { modules, graph, workspace } = project;
  let config = modules.configIncluding(path);
  if (!isTypeScriptPath(path)) {
    const isChecked =
      config?.json.compilerOptions?.checkJs || /^\s*\/\/\s*@ts-check\b/m.test(workspace.read(path)?.text ?? '');
    return { config: config ?? modules.configFor(path), coverage: isChecked ? 'typed' : 'untyped' };
  }
  // A compiler also takes in what the included files import.
  for (const importer of config ? [] : closure([path], (it) => graph.importersOf(it)))
    config ??= modules.configIncluding(importer);
  if (config) return { config, coverage: 'typed' };
  config = modules.configFor(path);
  const isCheckedWhenRun = project.packageOf(path).declarer('ts-jest') !== undefined;
  return { config, coverage: config && !isCheckedWhenRun ? 'excluded' : 'typed' };
}

/** The sources of the workspace members that the files reach, and of those members' own aliases. */
function memberSources(project: Project, files: string[], config: TsConfig | undefined): Map<string, string> {
  const { graph, modules, workspace } = project;
  const sources = new Map<string, string>();
  if (project.packages.length === 1 && !project.packages[0]?.manifest.exports && !project.packages[0]?.manifest.imports)
    return sources;
  for (const path of closure(files, (it) => graph.importsOf(it))) {
    const document = workspace.read(path);
    for (const specifier of document ? specifiersOf(document) : []) {
      if (specifier.startsWith('.') || sources.has(specifier)) continue;
      const isIndirect =
        specifier.startsWith('#') ||
        project.packageNamed(packageNameOf(specifier)) ||
        modules.configFor(path) !== config;
      const source = isIndirect && modules.resolve(specifier, path);
      if (source) sources.set(specifier, source);
    }
  }
  return sources;
}

export function programsOf(project: Project, paths: Iterable<string>): Program[] {
  const groups = new Map<string, { config?: TsConfig; folder: string; coverage: Map<string, Coverage> }>();
  for (const path of paths) {
    const { config, coverage } = placeOf(project, path);
    const folder = config ? posix.dirname(config.path) : project.packageOf(path).folder;
    const key = `${config?.path ?? folder} ${coverage === 'untyped'}`;
    const group = groups.get(key) ?? { config, folder, coverage: new Map() };
    groups.set(key, group);
    group.coverage.set(path, coverage);
  }
  const declaring = project.documents.filter(
    ({ path, text }) => /\.d\.[cm]?ts$/.test(path) || DECLARES_GLOBALS.test(text),
  );
  return [...groups.values()].map(({ config, folder, coverage }) => {
    const files = [...coverage.keys()];
    const isUntyped = coverage.get(files[0] as string) === 'untyped';
    const hasJavaScript = files.some((path) => !isTypeScriptPath(path));
    const checksLibraries = !isUntyped && config?.isWhole && !config.json.compilerOptions?.skipLibCheck;
    const ambient = declaring.filter(({ path }) =>
      config ? config.includes(path) : project.packageOf(path).folder === folder,
    );
    return {
      config,
      coverage,
      folder: absolute(project, folder),
      compilerOptions: {
        ...compilerOptionsOf(project, config, memberSources(project, files, config)),
        ...(hasJavaScript && { allowJs: true }),
        // The DOM's declarations alone take longer to read than most projects, and cannot add to what is looked for here.
        ...(isUntyped && { checkJs: true, noImplicitAny: false, skipLibCheck: true, lib: ['esnext'], types: [] }),
      },
      files: files.map((path) => absolute(project, path)),
      ambient: ambient.map(({ path }) => absolute(project, path)),
      ...(checksLibraries && {
        alsoChecks: (file: string) =>
          file.includes(`/${SCOPE}/`) &&
          /\/(server|client|node|express|server-legacy)\/dist\//.test(file) &&
          !file.includes(`${SCOPE}/sdk/`),
      }),
    };
  });
}
