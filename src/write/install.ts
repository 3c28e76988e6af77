import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { detect } from 'package-manager-detector/detect';
import type { Plan } from '../plan/plan.js';
import type { Install } from '../report/run-result.js';
import { DENO_CONFIGS } from '../workspace/find-root.js';
import { repositoryOf } from '../workspace/repository.js';

function packageJsonParser(text: string): object {
  return JSON.parse(text.replace(/^\uFEFF/, ''));
}

/** The installs that the plan calls for, each with the package manager that its folder already uses. */
export async function installsFor({ root, packages, changes }: Plan): Promise<Install[]> {
  const needy = packages.filter(({ needsInstall }) => needsInstall).map(({ folder }) => folder);
  const isForNode = (folder: string): boolean =>
    changes.some(({ path }) => path === posix.join(folder, 'package.json')) ||
    !DENO_CONFIGS.some((name) => existsSync(join(root, folder, name)));
  const forDeno = needy
    .filter((it) => !isForNode(it))
    .map((folder) => ({ folder: join(root, folder), manager: 'deno' }));
  const changed = needy.filter(isForNode).map((folder) => join(root, folder));
  const folders = changed.every((folder) => folder === root)
    ? changed
    : await (await import('./workspace-members.js')).installFolders(root, changed);
  const strategies = ['lockfile', 'packageManager-field', 'devEngines-field', 'install-metadata'] as const;
  const stopDir = repositoryOf(root) ?? root;
  const forNode = await Promise.all(
    folders.map(async (folder) => {
      const found = await detect({ cwd: folder, stopDir, strategies: [...strategies], packageJsonParser });
      return { folder, manager: found?.name ?? 'npm' };
    }),
  );
  return [...forNode, ...forDeno];
}

/** Runs the install with its output on stderr, and returns why it failed, if it did. */
export async function runInstall({ folder, manager }: Install): Promise<string | undefined> {
  const { spawnSync } = await import('node:child_process');
  // In CI, pnpm and yarn refuse by default to update the lockfile, which is the point of this install.
  const args = manager === 'pnpm' ? ['install', '--no-frozen-lockfile'] : ['install'];
  const { status, error } = spawnSync(manager, args, {
    cwd: folder,
    env: { ...process.env, YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' },
    stdio: ['inherit', 2, 2],
    // On Windows, package managers are .cmd files. No word of the command comes from the project.
    shell: process.platform === 'win32',
  });
  if (error)
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? `${manager} is not on the PATH` : error.message;
  return status === 0 ? undefined : `it exited with ${status ?? 'a signal'}`;
}
