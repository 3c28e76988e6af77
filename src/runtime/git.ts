import { spawnSync } from 'node:child_process';

/** What git printed, or undefined if it failed. */
export function git(args: string[], cwd: string, env?: NodeJS.ProcessEnv): string | undefined {
  const options = { cwd, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  const settings = ['-c', 'core.fsmonitor=', '-c', 'core.splitIndex=false'];
  const { status, stdout } = spawnSync('git', [...settings, ...args], options);
  return status === 0 ? stdout.replace(/\n$/, '') : undefined;
}
