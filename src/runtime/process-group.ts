import { type ChildProcess, type SpawnOptions, spawn, spawnSync } from 'node:child_process';
import { onExit } from 'signal-exit';

export interface ProcessGroup {
  child: ChildProcess;
  /** How the first process ended, once it has and its output has been read. */
  ended: Promise<string>;
  /** Kills the process and all that it started. */
  stop(): Promise<void>;
}

function killGroup({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The group is already empty.
  }
}

/** Starts a process that ends, with its children, when it is stopped or when this process ends, as on Ctrl-C. */
export function startGroup(command: string, args: string[], options: SpawnOptions): ProcessGroup {
  const child = spawn(command, args, { ...options, detached: process.platform !== 'win32' });
  const forget = onExit(() => killGroup(child));
  let isOver = false;
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => child.pid === undefined && resolve(`could not be started (${error.message})`));
    child.on('exit', (code, signal) => {
      killGroup(child);
      isOver = true;
      const finish = (): void => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
      // A process that left the group could hold the pipes open for ever.
      const timer = setTimeout(finish, 500);
      child.on('close', () => {
        clearTimeout(timer);
        finish();
      });
    });
  }).finally(() => {
    forget();
    for (const stream of child.stdio) stream?.destroy();
  });
  const stop = async (): Promise<void> => {
    if (!isOver) killGroup(child);
    await ended;
  };
  return { child, ended, stop };
}

export interface Finished {
  succeeded: boolean;
  /** Such as "exited with code 1". */
  ending: string;
  output: string;
}

const TOOL_LIMIT_MS = 600_000;

/** Runs a tool such as npm or tsc to its end, or until `signal` fires. */
export async function runTool(command: string, args: string[], options: SpawnOptions): Promise<Finished> {
  options.signal?.throwIfAborted();
  const { child, ended } = startGroup(command, args, {
    ...options,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TOOL_LIMIT_MS,
    killSignal: 'SIGKILL',
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (chunk) => {
      output += chunk;
    });
  }
  const ending = await ended;
  return { succeeded: child.exitCode === 0, ending, output };
}
