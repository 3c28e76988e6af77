import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Found, RouteOptions } from '../runtime/find-servers.js';
import type { Call, Reply } from '../runtime/messages.js';
import type { Finished } from '../runtime/process-group.js';
import { Program } from '../runtime/program.js';
import { type Launch, ServerFailure, ServerProcess } from '../runtime/server-process.js';
import { startServers } from '../runtime/start-servers.js';
import { escapeRegExp } from '../workspace/lockfiles.js';
import type { Package } from '../workspace/package.js';
import type { Copy } from './copies/copy.js';
import type { Entries, Entry } from './copies/entry.js';
import { installDependencies, type ToolSettings } from './copies/install.js';
import { needsOf } from './copies/needs.js';
import { hasScript, inBuildOrder, runCommand, type ScriptChoice } from './copies/scripts.js';
import { removeOldOutput, StandIns } from './copies/stand-ins.js';
import { CheckFailure } from './failure.js';
import { mapStrings } from './json.js';

/** Stands for the root of either copy, so that a path in a description or a default is no difference. */
const ROOT_MARK = '<project>';
/** How source fails that counts on a bundler's `define`, a macro, a loader or a generated file. */
const UNBUILT =
  /ReferenceError|Import attribute|Import assertion|ERR_IMPORT_A|ERR_UNKNOWN_FILE_EXTENSION|Cannot find module '[./]|Transform failed|has not been built|ENOENT.*\b(dist|build|out)[\\/]|import\.meta\.(env|glob)|import_meta\.(env|glob)/;

export interface RunSettings extends RouteOptions, ToolSettings {
  /** The server's environment. Tools get `env`. */
  serverEnv: NodeJS.ProcessEnv;
  args: string[];
  /** Relative to the project's root. */
  cwd: string;
  timeoutMs: number;
  build?: ScriptChoice;
  test?: ScriptChoice;
}

/** `alone` is a working tree that has no original to be compared with. */
export type Role = 'original' | 'migrated' | 'alone';

/** One version of the project, from its install to the processes that run it. */
export class Side {
  /** The package with the entry, and those of the project's own that it depends on. */
  packages: Package[] = [];
  /** Resolves once the copy can be run and type-checked. */
  readonly ready: Promise<void>;
  /** A client or a library has none. */
  entry?: Entry;
  private readonly standIns: StandIns;
  private standInsFile?: string;
  private compileWith?: string;
  private readonly processes: ServerProcess[] = [];

  constructor(
    readonly role: Role,
    readonly copy: Copy,
    readonly entries: Entries,
    readonly settings: RunSettings,
  ) {
    this.entry = entries.candidates[0];
    this.standIns = new StandIns(copy);
    this.ready = this.prepare();
    // The failure surfaces where `ready` is awaited.
    this.ready.catch(() => {});
  }

  /** The tsconfig.json nearest to a file of the project. */
  tsconfigFor(path: string): string | undefined {
    const found = this.copy.project.modules.configFor(path)?.path;
    return found?.endsWith('jsconfig.json') ? undefined : found;
  }

  program(): Program {
    return new Program(this.copy.project, this.entry?.source ?? this.entry?.path ?? '');
  }

  step(line: string): void {
    this.settings.onStep(this.role === 'alone' ? line : `${line} (${this.role})`);
  }

  /** Runs one of the project's scripts, or the command that the user gave for it. */
  run(name: 'build' | 'test', choice: ScriptChoice, pkg = this.entries.owner): Promise<Finished> {
    // A script gets the project as it is, and a build must be free to write where the stand-ins are.
    this.standIns.remove();
    this.step(`Running the ${name === 'test' ? 'tests' : 'build'}${pkg.folder === '.' ? '' : ` of ${pkg.folder}`}`);
    const { signal, serverEnv } = this.settings;
    const command = choice === true ? `npm run ${name}` : choice;
    return runCommand(this.copy, pkg, command, { env: this.withinCopy(serverEnv), signal });
  }

  /** Starts the entry, with recorders in place of its handlers, and gets hold of its servers. */
  async open(): Promise<Found & { host: ServerProcess }> {
    await this.ready;
    this.step(`Starting ${this.entry?.path}`);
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
      const name = role === 'alone' ? entry?.path : `The ${role} ${entry?.path}`;
      const isNotFound = error.reason === 'not-found';
      const didNotStart = role !== 'migrated' && /^exited .* while starting$/.test(error.message);
      const mayBuild = didNotStart && !this.settings.build && this.packages.some((it) => hasScript(it, 'build'));
      const needsBuild = mayBuild && UNBUILT.test(error.stderr);
      const isAtFault = role === 'migrated' || (role === 'alone' && !isNotFound && !needsBuild);
      const build = "--build builds each side in its own copy with the project's script";
      const advice = needsBuild
        ? [`Its source cannot run alone: ${build}`]
        : [
            ...(didNotStart ? ['If it needs arguments or settings, give them after -- or with --env-file'] : []),
            ...(mayBuild ? [`If its source cannot run alone, ${build}`] : []),
          ];
      throw new CheckFailure(
        [`${name} ${error.message}`, ...advice].join('. '),
        this.withoutRoot(error.stderr),
        isAtFault ? 1 : 2,
        isNotFound,
        error.routes,
      );
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.processes.splice(0).map((host) => host.stop()));
  }

  /** An argument or variable that names a file of the project, as INIT_CWD does, must name the one in the copy. */
  private withinCopy<Value>(value: Value): Value {
    const { source, root } = this.copy;
    const pattern = new RegExp(`(?<![\\w.-])${escapeRegExp(source)}(?=$|[\\\\/])`, 'g');
    const isScratch = (text: string): boolean => text === this.settings.env.TMPDIR;
    return mapStrings(value, (text) => (isScratch(text) ? text : text.replace(pattern, () => root)));
  }

  private launch(capture: boolean): Launch {
    const { args, cwd, serverEnv, timeoutMs } = this.settings;
    const { root } = this.copy;
    const entry = this.entry?.path ?? '';
    const typescript = this.standInsFile !== undefined || !/\.[cm]?js$/.test(entry);
    const tsconfig = typescript ? this.tsconfigFor(entry) : undefined;
    const folder = existsSync(join(root, cwd)) ? join(root, cwd) : root;
    return {
      entry: join(root, entry),
      typescript,
      tsconfig: tsconfig && join(root, tsconfig),
      compileWith: this.compileWith,
      standIns: this.standInsFile,
      program: () => this.program(),
      record: true,
      capture,
      args: this.withinCopy(args),
      cwd: folder,
      env: { ...this.withinCopy(serverEnv), PWD: folder },
      timeoutMs,
    };
  }

  private async prepare(): Promise<void> {
    const { copy, entries, settings } = this;
    const { owner } = entries;
    const runsScripts = !!(settings.build ?? settings.test);
    // A script at the top of a workspace works on its members.
    const isTop =
      runsScripts &&
      ('workspaces' in owner.manifest || !!copy.project.workspace.read(join(owner.folder, 'pnpm-workspace.yaml')));
    const members = isTop ? copy.project.packages.filter((it) => it !== owner && it.manifest.name) : [];
    const needs = needsOf(copy, [owner, ...members], runsScripts);
    this.packages = needs.packages;
    await installDependencies(copy, needs, { ...settings, onStep: (line) => this.step(line) });
    removeOldOutput(copy, needs.packages);
    if (settings.build) return this.build(settings.build, isTop);
    // An entry in JavaScript may be no more than a launcher for the built files.
    const mayLaunchBuild = entries.candidates.some(({ path }) => !/\.[cm]?tsx?$/.test(path));
    for (const member of needs.packages)
      if (member !== owner || mayLaunchBuild) this.standIns.add(member, member !== owner);
    this.standInsFile = this.standIns.save();
  }

  /** Builds the entry's package, after those of the project's own that it depends on. */
  private async build(choice: ScriptChoice, isTop: boolean): Promise<void> {
    const { owner } = this.entries;
    const all = choice === true && !isTop ? inBuildOrder(owner, this.packages) : [owner];
    const buildable = all.filter((it) => choice !== true || hasScript(it, 'build'));
    if (buildable.length === 0)
      throw new CheckFailure(`${owner.manifestPath} has no build script. Give --build a command`);
    for (const pkg of buildable) {
      const { succeeded, ending, output } = await this.run('build', choice, pkg);
      if (succeeded) continue;
      const name = this.role === 'alone' ? 'The build' : `The ${this.role} side's build`;
      throw new CheckFailure(`${name} ${ending}`, this.withoutRoot(output), this.role === 'original' ? 2 : 1);
    }
  }
}
