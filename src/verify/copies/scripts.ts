import { delimiter, join } from 'node:path';
import { type Finished, runTool } from '../../runtime/process-group.js';
import { foldersFrom, type Package } from '../../workspace/package.js';
import type { Copy } from './copy.js';
import type { ToolSettings } from './install.js';

/** A command line, or `true` for the package's own script. */
export type ScriptChoice = string | true;

/** No tool is to watch or ask, and pnpm is not to replace the links in node_modules with an install of its own. */
const UNATTENDED = { CI: 'true', pnpm_config_verify_deps_before_run: 'false', npm_config_update_notifier: 'false' };

export function hasScript({ manifest }: Package, name: string): boolean {
  return manifest.scripts?.[name] !== undefined;
}

/** Runs a command line in a package of the copy, with the commands of its dependencies at hand as in a script. */
export function runCommand(
  copy: Copy,
  pkg: Package,
  command: string,
  { env, signal }: Omit<ToolSettings, 'onStep'>,
): Promise<Finished> {
  const cwd = join(copy.root, pkg.folder);
  const installed = foldersFrom(pkg.folder).map((folder) => join(copy.root, folder, 'node_modules', '.bin'));
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const path = [...installed, env[pathName]].join(delimiter);
  return runTool(command, [], { cwd, signal, shell: true, env: { ...UNATTENDED, ...env, PWD: cwd, [pathName]: path } });
}

/** `pkg` last, and before each package those among `packages` that it depends on. */
export function inBuildOrder(pkg: Package, packages: Package[], seen = new Set([pkg])): Package[] {
  const isNext = (it: Package): boolean => pkg.range(it.manifest.name ?? '') !== undefined && !seen.has(it);
  return [...packages.flatMap((it) => (isNext(it) ? inBuildOrder(it, packages, seen.add(it)) : [])), pkg];
}
