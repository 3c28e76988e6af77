import type { Command } from 'commander';
import { UsageError } from '../plan/usage-error.js';
import { printable } from '../report/escape.js';
import type { HostedServer } from '../runtime/messages.js';
import { addServerOptions, DEFAULT_TIMEOUT_SECONDS, numberBetween, type ServerFlags } from './server-options.js';

function describe({ url, sdk }: HostedServer): string {
  return [
    `Serving statelessly at ${url} (${sdk ? `SDK v${sdk}` : 'a bundled SDK'}, ${sdk === 2 ? 'the 2025 and 2026-07-28 protocols' : 'the 2025 protocol'})`,
    '',
    `curl ${url} -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' -d '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'`,
    '',
  ].join('\n');
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('host a v1 or v2 server statelessly on 127.0.0.1, with no change to its code')
    .usage('<entry> [options] [-- server arguments]')
    .argument('<entry>', 'the file that starts or exports the server')
    .argument('[arguments...]', 'what to pass to the server, after --')
    .option('--port <number>', 'the port to listen on (default: any free one)', numberBetween(0, 65_535));
  addServerOptions(command).action(async (entry: string, args: string[], flags: ServerFlags & { port?: number }) => {
    const { serve } = await import('../runtime/serve.js');
    const { servers, ended } = await serve({
      entry,
      args,
      port: flags.port ?? 0,
      envFile: flags.envFile,
      routes: flags.route,
      headers: flags.header,
      timeoutSeconds: flags.timeout ?? DEFAULT_TIMEOUT_SECONDS,
      onLine: (line) => process.stderr.write(`${line}\n`),
    });
    process.stdout.write(servers.map(describe).join('\n'));
    process.stderr.write('\nCalls run the real handlers. Press Ctrl-C to stop.\n');
    throw new UsageError(`${printable(entry)} ${await ended}`);
  });
}
