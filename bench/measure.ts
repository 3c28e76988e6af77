import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onExit } from 'signal-exit';
import type { Draft } from './generate/draft.js';

export const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));
export const BIN = join(REPOSITORY, 'bin/mcp-migrate.js');

export interface Cost {
  /** User and system seconds, of the process and its children. */
  cpu: number;
  wall: number;
  megabytes: number;
}

const scratch = mkdtempSync(join(tmpdir(), 'mcp-migrate-bench-'));
onExit(() => rmSync(scratch, { recursive: true, force: true }));

/** With no code cache, and none of the variables that would point a nested npm back at this checkout. */
const ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name))),
  NODE_DISABLE_COMPILE_CACHE: '1',
  NODE_OPTIONS: `--require ${JSON.stringify(join(REPOSITORY, 'bench/await-children.cjs'))}`,
  BABEL_DISABLE_CACHE: '1',
  TMPDIR: scratch,
};

/** An empty folder. The last one of this name is removed. */
export function freshFolder(name: string): string {
  const folder = join(scratch, name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  return folder;
}

export function writeDraft({ files }: Draft): string {
  const root = freshFolder('project');
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  install(root, files);
  return root;
}

/** Links what the manifests declare to this checkout's packages, and each member to its folder. */
function install(root: string, files: Draft['files']): void {
  const manifests = [...files].filter(([path]) => path.endsWith('package.json'));
  const links = new Map([['@types/express', join(REPOSITORY, 'node_modules/@types/express')]]);
  for (const [, text] of manifests) {
    const { dependencies, devDependencies } = JSON.parse(text);
    for (const [name, range] of Object.entries<string>({ ...dependencies, ...devDependencies }))
      links.set(name, join(REPOSITORY, 'node_modules', name === 'zod' && range.startsWith('^3') ? 'zod3' : name));
  }
  for (const [path, text] of manifests) links.set(JSON.parse(text).name, join(root, dirname(path)));
  for (const [name, target] of [...links].filter(([, it]) => it !== root)) {
    mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
    symlinkSync(target, join(root, 'node_modules', name));
  }
}

/** Runs a whole process. Bash gives its times to the millisecond, and GNU time its peak memory. */
export function measure(command: string[], cwd: string, exitCodes = [0], input = ''): Cost {
  const [times, memory] = [join(scratch, 'times'), join(scratch, 'memory')];
  const script = `TIMEFORMAT='%3U %3S %3R'; { time command time -q -f %M -o "$1" "\${@:3}" 2>&1; } 2>"$2"`;
  const options = { cwd, env: { ...ENV, LC_ALL: 'C' }, input, maxBuffer: 2 ** 30 };
  const { status, stdout } = spawnSync('bash', ['-c', script, 'bash', memory, times, ...command], options);
  if (!exitCodes.includes(status ?? -1)) {
    throw new Error(`${command.join(' ')} exited with ${status}\n${stdout.subarray(-3000)}`);
  }
  const [user = 0, system = 0, wall = 0] = readFileSync(times, 'utf8').split(' ').map(Number);
  return { cpu: user + system, wall, megabytes: Number(readFileSync(memory, 'utf8')) / 1024 };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Runs the contenders in turn, round after round, so that a busy moment costs them alike. */
export function inTurn<Name extends string>(rounds: number, contenders: Record<Name, () => Cost>): Record<Name, Cost> {
  const entries = Object.entries<() => Cost>(contenders).map(([name, run]) => ({ name, run, costs: [] as Cost[] }));
  for (let round = 0; round < rounds; round++) for (const { run, costs } of entries) costs.push(run());
  const medians = entries.map(({ name, costs }) => {
    const of = (key: keyof Cost): number => median(costs.map((cost) => cost[key]));
    return [name, { cpu: of('cpu'), wall: of('wall'), megabytes: of('megabytes') }];
  });
  return Object.fromEntries(medians);
}
