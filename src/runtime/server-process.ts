import { EventEmitter, once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Route } from './find-servers.js';
import type { Commands, HostEvent, HostSettings } from './messages.js';
import { type ProcessGroup, startGroup } from './process-group.js';
import type { Program } from './program.js';

const KEPT_CHARACTERS = 16_000;
const FLOOD_MEGABYTES = 64;

export interface Launch extends HostSettings {
  /** The tsconfig.json nearest to the entry. */
  tsconfig?: string;
  /** The source that the entry loads. It is read only when it is needed. */
  program(): Program;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** For each step, such as starting or listing. */
  timeoutMs: number;
  /** Gets the server's output as it comes. Without this, a server that floods its output is stopped. */
  onOutput?: (text: string) => void;
}

/** The server cannot be used. The message continues a sentence that begins with the server. */
export class ServerFailure extends Error {
  constructor(
    message: string,
    readonly stderr: string,
    /** `not-found`: it ran without fault, but offered no server that we could reach. */
    readonly reason: 'ended' | 'late' | 'not-found' = 'ended',
    /** The routes that were tried, if it listens. */
    readonly routes?: Route[],
  ) {
    super(message);
  }
}

/** Keeps the end of a stream in whole lines, since half of a secret could not be recognised and hidden. */
function tailOf(text: string): string {
  return text.length > KEPT_CHARACTERS ? text.slice(-KEPT_CHARACTERS).replace(/^.*\n?/, '') : text;
}

/** The user's entry, running in the host. */
export class ServerProcess {
  readonly state = { ports: [] as number[], captured: 0, isLoaded: false, isIdle: false };
  readonly output = { stdout: '', stderr: '' };
  readonly group: ProcessGroup;
  private readonly events = new EventEmitter().setMaxListeners(0);
  /** Why the process can no longer answer. */
  private readonly lost: Promise<string>;
  private lastId = 0;

  constructor(readonly launch: Launch) {
    const { entry, typescript, compileWith, standIns, record, capture, args, cwd, env } = launch;
    const settings: HostSettings = { entry, typescript, compileWith, standIns, record, capture };
    const host = fileURLToPath(new URL('./host.cjs', import.meta.url));
    // Standard input stays open, because a stdio server ends when it closes.
    this.group = startGroup(process.execPath, [host, JSON.stringify(settings), ...args], {
      cwd,
      env: { TSX_DISABLE_CACHE: '1', ...env, TSX_TSCONFIG_PATH: launch.tsconfig },
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    });
    this.group.child.stdin?.on('error', () => {});
    this.group.child.on('message', (event: HostEvent) => this.note(event));
    this.lost = Promise.race([this.group.ended, this.readOutput()]);
  }

  /** Waits for `work`, unless the server ends first or takes too long. `doing` reads as "starting" does. */
  async during<Result>(doing: string, work: Promise<Result>): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const tooLate = `was stopped at the time limit of ${this.launch.timeoutMs / 1000} s`;
    const late = new Promise<string>((resolve) => {
      timer = setTimeout(resolve, this.launch.timeoutMs, tooLate);
    });
    const outcome = await Promise.race([work.then((value) => ({ value })), this.lost, late]).finally(() =>
      clearTimeout(timer),
    );
    if (typeof outcome !== 'string') return outcome.value;
    await this.stop();
    // Some loggers write errors to standard output.
    const printed = this.output.stderr || this.output.stdout;
    throw new ServerFailure(`${outcome} while ${doing}`, printed, outcome === tooLate ? 'late' : 'ended');
  }

  async run<Name extends keyof Commands>(
    name: Name,
    ...args: Parameters<Commands[Name]>
  ): Promise<Awaited<ReturnType<Commands[Name]>>> {
    const id = ++this.lastId;
    this.group.child.send({ id, name, args }, () => {});
    const [{ value, error }] = await once(this.events, `done ${id}`);
    if (error !== undefined) throw new ServerFailure(`could not be hosted: ${error}`, this.output.stderr);
    return value;
  }

  /** Resolves to true once `isMet` holds, or to false after `limitMs`. */
  async until(isMet: () => boolean, limitMs?: number): Promise<boolean> {
    const signal = limitMs === undefined ? undefined : AbortSignal.timeout(limitMs);
    while (!isMet() && !signal?.aborted) await once(this.events, 'change', { signal }).catch(() => {});
    return isMet();
  }

  stop(): Promise<void> {
    return this.group.stop();
  }

  private note(event: HostEvent): void {
    if (event.type === 'done') this.events.emit(`done ${event.id}`, event);
    if (event.type === 'listening') this.state.ports.push(event.port);
    if (event.type === 'captured') this.state.captured++;
    if (event.type === 'loaded') this.state.isLoaded = true;
    if (event.type === 'idle') this.state.isIdle = true;
    this.events.emit('change');
  }

  /** Resolves only if the server floods its output. */
  private readOutput(): Promise<string> {
    let total = 0;
    return new Promise((resolve) => {
      for (const name of ['stdout', 'stderr'] as const) {
        this.group.child[name]?.setEncoding('utf8').on('data', (chunk: string) => {
          this.output[name] = tailOf(this.output[name] + chunk);
          total += chunk.length;
          if (this.launch.onOutput) this.launch.onOutput(chunk);
          else if (total > FLOOD_MEGABYTES * 2 ** 20) resolve(`was stopped after ${FLOOD_MEGABYTES} MB of output`);
        });
      }
    });
  }
}
