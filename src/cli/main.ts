import { fileURLToPath } from 'node:url';
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { isUsageError } from '../plan/usage-error.js';
import { printableLines } from '../report/escape.js';
import { addLspCommand } from './lsp-command.js';
import { addMigrateCommand } from './migrate-command.js';
import { addRulesCommand } from './rules-command.js';
import { addServeCommand } from './serve-command.js';
import { addVerifyCommand, addVerifyOptions } from './verify-command.js';

const COULD_NOT_RUN = 2;
/** They come with the package, beside the folder of this bundle. */
const DOCS = fileURLToPath(new URL('../docs', import.meta.url));

function fail(error: unknown): void {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  const { message, stack, syscall } = error as NodeJS.ErrnoException;
  const isExpected = isUsageError(error) || syscall !== undefined;
  const detail = process.env.MCP_MIGRATE_DEBUG ? stack : `${message}\nSet MCP_MIGRATE_DEBUG=1 to see where.`;
  process.stderr.write(
    `${printableLines(isExpected ? `error: ${message}` : `internal error: ${detail}`).join('\n')}\n`,
  );
  process.exitCode = COULD_NOT_RUN;
}

// A reader such as `head` may close the pipe before the report ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => error.code === 'EPIPE' || fail(error));

const program = new Command('mcp-migrate')
  .description('Move a project from MCP TypeScript SDK v1 to v2.')
  .version(manifest.version)
  .enablePositionalOptions()
  .exitOverride()
  .showHelpAfterError('Run `mcp-migrate --help` for usage.')
  .addHelpText('after', `\nExit codes: 0 finished, 1 something is left to do, 2 could not run.\nDocs: ${DOCS}`);

addMigrateCommand(program);
addVerifyOptions(program);
addRulesCommand(program);
addLspCommand(program);
addVerifyCommand(program);
addServeCommand(program);

program.parseAsync().catch(fail);
