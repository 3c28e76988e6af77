import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ENV, REPOSITORY } from '../front-ends/projects.js';

const RUNNER = join(REPOSITORY, 'node_modules/jscodeshift/bin/jscodeshift.js');
export const ALL_RULES = join(REPOSITORY, 'jscodeshift/all.cjs');

export function runJscodeshift(cwd: string, args: string[] = [], transform = ALL_RULES) {
  // The runner starts one worker fewer than there are cores, which on a small machine is one.
  const manyCores = 'data:text/javascript,import os from "node:os"; os.cpus = () => Array(4).fill({})';
  const command = ['--import', manyCores, RUNNER, '-t', transform, '--fail-on-error', ...args, 'src'];
  return spawnSync(process.execPath, command, { cwd, encoding: 'utf8', env: { ...ENV, BABEL_DISABLE_CACHE: '1' } });
}
