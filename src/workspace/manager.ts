import { posix } from 'node:path';
import type { Package } from './package.js';
import type { Workspace } from './workspace.js';

export type Manager = 'npm' | 'pnpm' | 'yarn' | 'yarn1' | 'bun';

const SIGNS: [file: string, manager: Manager][] = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['.yarnrc.yml', 'yarn'],
  ['yarn.lock', 'yarn1'],
  ['package-lock.json', 'npm'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
];

/** The package manager that the nearest `packageManager` field or lockfile names. */
export function managerOf(workspace: Workspace, pkg: Package | undefined): Manager | undefined {
  if (!pkg) return undefined;
  const named = /^(yarn@1\.|(npm|pnpm|yarn|bun)@)/.exec(String(pkg.manifest.packageManager));
  if (named) return (named[2] ?? 'yarn1') as Manager;
  const [file = '', manager] = SIGNS.find(([name]) => workspace.paths.has(posix.join(pkg.folder, name))) ?? [];
  if (manager === 'yarn1' && workspace.read(posix.join(pkg.folder, file))?.text.includes('\n__metadata:'))
    return 'yarn';
  return manager ?? managerOf(workspace, pkg.parent);
}
