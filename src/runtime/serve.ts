// A bundle of its own, for `mcp-migrate serve`.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { getTsconfig } from 'get-tsconfig';
import { UsageError } from '../plan/usage-error.js';
import { Project } from '../workspace/project.js';
import { loadWorkspace, toPosix } from '../workspace/workspace.js';
import { loadEnvironment } from './environment.js';
import type { RouteOptions } from './find-servers.js';
import type { HostedServer } from './messages.js';
import { Program } from './program.js';
import { type Launch, ServerFailure } from './server-process.js';
import { startServers } from './start-servers.js';

export interface ServeOptions extends RouteOptions {
  entry: string;
  args: string[];
  /** 0 takes any free port. */
  port: number;
  envFile?: string;
  timeoutSeconds: number;
  /** Gets each line that the server prints. */
  onLine(line: string): void;
}

export interface Serving {
  servers: HostedServer[];
  /** How the server's process ended, once it has. */
  ended: Promise<string>;
}

function programAt(entry: string): Program {
  const workspace = loadWorkspace({ paths: [dirname(entry)] });
  return new Program(new Project(workspace), toPosix(relative(workspace.root, entry)));
}

/** Hosts the entry's servers, with their real handlers, until this process ends. */
export async function serve(options: ServeOptions): Promise<Serving> {
  const cwd = process.cwd();
  if (!existsSync(options.entry) || !statSync(options.entry).isFile()) {
    throw new UsageError(`${options.entry} is not a file`);
  }
  const entry = realpathSync(resolve(options.entry));
  const typescript = /\.([cm]?ts|[jt]sx)$/.test(entry);
  const { variables, hide } = loadEnvironment({ ...options, cwd }, []);
  const output = new PassThrough();
  createInterface({ input: output }).on('line', (line) => options.onLine(hide(line)));
  const launch: Launch = {
    entry,
    typescript,
    tsconfig: typescript ? getTsconfig(dirname(entry))?.path : undefined,
    program: () => programAt(entry),
    record: false,
    capture: true,
    args: options.args,
    cwd,
    env: variables,
    timeoutMs: options.timeoutSeconds * 1000,
    onOutput: (text) => output.write(text),
  };
  try {
    const { host, servers } = await startServers(launch, options, options.port);
    return { servers, ended: host.group.ended.finally(() => output.end()) };
  } catch (error) {
    output.end();
    if (!(error instanceof ServerFailure)) throw error;
    if (error.message.includes('EADDRINUSE'))
      throw new UsageError(`Port ${options.port} is in use. Choose another with --port`);
    throw new UsageError(hide(`${options.entry} ${error.message}`));
  }
}
