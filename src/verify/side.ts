import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Found, RouteOptions } from '../runtime/find-servers.js';
import type { Call, Reply } from '../runtime/messages.js';
import { type Launch, ServerFailure, ServerProcess } from '../runtime/server-process.js';
import { startServers } from '../runtime/start-servers.js';
import { CheckFailure } from './failure.js';
import { mapStrings } from './json.js';
import { linkBuiltFiles } from './project/build-output.js';
import type { Entries } from './project/entry.js';
import { installDependencies, type ToolSettings } from './project/install.js';
import { needsOf } from './project/needs.js';
import type { Package } from './project/packages.js';
import type { Copy } from './project/scratch.js';

/** Stands for the root of either copy, so that a path in a description or a default is no difference. */
const ROOT_MARK = '<project>';

export interface RunSettings extends RouteOptions, ToolSettings {
  /** The server's environment. Tools get `env`. */
  serverEnv: NodeJS.ProcessEnv;
  args: string[];
  /** Relative to the project's root. */
  cwd: string;
  timeoutMs: number;
}

/** `alone` is a working tree that has no original to be compared with. */
export type Role = 'original' | 'migrated' | 'alone';

/** One version of the project, from its install to the processes that run it. */
export class Side {
  /** The package with the entry, and those of the project's own that it depends on. */
  packages: Package[] = [];
  /** Resolves once the copy can be run and type-checked. */
  readonly ready: Promise<void>;
  entry: string;
  private hasLinkedSources = false;
  private compileWith?: string;
  private readonly processes: ServerProcess[] = [];

  constructor(
    readonly role: Role,
    readonly copy: Copy,
    readonly entries: Entries,
    readonly settings: RunSettings,
  ) {
    this.entry = entries.paths[0] ?? '';
    this.ready = this.prepare();
    // The failure surfaces where `ready` is awaited.
    this.ready.catch(() => {});
  }

  /** The tsconfig.json nearest to a file or folder of the project. */
  tsconfigFor(path: string): string | undefined {
    const candidate = posix.join(path, 'tsconfig.json');
    if (this.copy.files.has(candidate)) return candidate;
    return path === '.' ? undefined : this.tsconfigFor(posix.dirname(path));
  }

  /** Starts the entry, with recorders in place of its handlers, and gets hold of its servers. */
  async open(): Promise<Found & { host: ServerProcess }> {
    await this.ready;
    const found = await this.blame(startServers(this.launch(true), this.settings));
    this.processes.push(found.host);
    this.compileWith = found.host.launch.compileWith;
    return found;
  }

  /** Starts the entry with recorders, and lets it serve as it always does. */
  startAsItIs(): ServerProcess {
    const host = new ServerProcess(this.launch(false));
    this.processes.push(host);
    return host;
  }

  async ask(host: ServerProcess, server: number, doing: string, calls: Call[]): Promise<Reply[]> {
    const local = mapStrings(calls, (text) => text.replaceAll(ROOT_MARK, this.copy.root));
    return this.withoutRoot(await this.blame(host.during(doing, host.run('ask', server, local))));
  }

  withoutRoot<Value>(value: Value): Value {
    return mapStrings(value, (text) => text.replaceAll(this.copy.root, ROOT_MARK));
  }

  /** Says which side failed, and whether that is the migration's fault. */
  async blame<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      if (!(error instanceof ServerFailure)) throw error;
      const { role, entry } = this;
      const name = role === 'alone' ? entry : `The ${role} ${entry}`;
      const isNotFound = error.reason === 'not-found';
      const isAtFault = role === 'migrated' || (role === 'alone' && !isNotFound);
      const mayLackSettings = role !== 'migrated' && /^exited .* while starting$/.test(error.message);
      const advice = mayLackSettings
        ? '. If it needs arguments or settings, give them after -- or with --env-file'
        : '';
      throw new CheckFailure(
        `${name} ${error.message}${advice}`,
        this.withoutRoot(error.stderr),
        isAtFault ? 1 : 2,
        isNotFound,
      );
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.processes.splice(0).map((host) => host.stop()));
  }

  private launch(capture: boolean): Launch {
    const { args, cwd, serverEnv, timeoutMs } = this.settings;
    const { root } = this.copy;
    const typescript = this.hasLinkedSources || !/\.[cm]?js$/.test(this.entry);
    const tsconfig = typescript ? this.tsconfigFor(this.entry) : undefined;
    const folder = existsSync(join(root, cwd)) ? join(root, cwd) : root;
    return {
      entry: join(root, this.entry),
      typescript,
      tsconfig: tsconfig && join(root, tsconfig),
      compileWith: this.compileWith,
      record: true,
      capture,
      args,
      cwd: folder,
      env: { ...serverEnv, PWD: folder },
      timeoutMs,
    };
  }

  private async prepare(): Promise<void> {
    const { copy, entries } = this;
    const needs = needsOf(copy, entries.owner);
    this.packages = needs.packages;
    await installDependencies(copy, needs, { env: this.settings.env, signal: this.settings.signal });
    // An entry in JavaScript may be no more than a launcher for the built files.
    const mayLaunchBuild = entries.paths.some((path) => !/\.[cm]?tsx?$/.test(path));
    for (const member of needs.packages) {
      const isSibling = member !== entries.owner;
      if ((isSibling || mayLaunchBuild) && linkBuiltFiles(copy, member, isSibling)) this.hasLinkedSources = true;
    }
  }
}
