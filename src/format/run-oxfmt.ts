import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Job, Outcome } from './format-process.js';

/** Gives no outcome for a file that it could not format, nor for any where oxfmt has no build for this platform. */
export function runOxfmt(jobs: Job[]): (Outcome | null)[] {
  if (!jobs.some(({ formatters }) => formatters.some(({ options }) => options))) return [];
  const { status, stdout } = spawnSync(process.execPath, [fileURLToPath(new URL('format.cjs', import.meta.url))], {
    input: JSON.stringify(jobs),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    // In an editor, the running program may be Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  return status === 0 ? JSON.parse(stdout) : [];
}
