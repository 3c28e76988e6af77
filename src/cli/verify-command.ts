import { type Command, Option } from 'commander';
import type { Plan } from '../plan/plan.js';
import type { Verification, VerificationFormat, VerifyOptions } from '../verify/verify.js';
import { addServerOptions, type ServerFlags, splitOperands } from './server-options.js';

export interface VerifyFlags extends ServerFlags {
  entry?: string;
  calls?: string;
  stateless?: boolean;
  /** What followed `--`. */
  serverArgs?: string[];
}

const ENTRY_HELP = "the server's file, or its package's folder (default: from bin, the scripts or main)";
const CALLS_HELP = 'also make the calls in this JSON file, with the real handlers';
const NEED_VERIFY = ['entry', 'calls', 'envFile', 'route', 'header', 'timeout'];

async function run(
  flags: VerifyFlags,
  more: VerifyOptions,
  format: VerificationFormat,
): Promise<[Verification, string]> {
  const { verify, renderVerification } = await import('../verify/verify.js');
  if (process.stderr.isTTY)
    process.stderr.write("Verifying. This runs the server's start-up code in a scratch copy.\n");
  const { entry, calls, stateless, envFile, serverArgs: args, route: routes, header: headers } = flags;
  const options = { entry, calls, stateless, envFile, args, routes, headers, timeoutSeconds: flags.timeout };
  const result = await verify({ ...options, ...more });
  return [result, renderVerification(result, format)];
}

/** Checks what `plan` would make of the project against the project as it is. `report` is text. */
export async function verifyPlan(plan: Plan, flags: VerifyFlags = {}): Promise<Verification & { report: string }> {
  const [result, report] = await run(flags, { plan }, 'text');
  return { ...result, report };
}

/** Adds `--verify` and its options to the migrate command. */
export function addVerifyOptions(command: Command): void {
  command
    .option('--verify', 'migrate a scratch copy first, and write only if its server is the same')
    .option('--entry <file>', ENTRY_HELP)
    .option('--calls <file>', CALLS_HELP);
  addServerOptions(command).hook('preAction', (_program, running) => {
    if (running !== command) return;
    if (command.opts().verify) {
      const { own, serverArgs } = splitOperands(command.processedArgs[0]);
      command.processedArgs[0] = own;
      command.setOptionValue('serverArgs', serverArgs);
      return;
    }
    const stray = command.options.find(
      (it) => NEED_VERIFY.includes(it.attributeName()) && it.attributeName() in command.opts(),
    );
    if (stray) command.error(`error: ${stray.long} needs --verify`);
  });
}

export function addVerifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description('check that a server is the same as at a git revision, or that it works statelessly')
    .usage('[entry] [options] [-- server arguments]')
    .argument('[entry...]', ENTRY_HELP)
    .addOption(new Option('--entry <file>').hideHelp())
    .option('--against <revision>', 'compare the working tree with this git revision')
    .option('--calls <file>', CALLS_HELP)
    .option('--stateless', "require the 2026-07-28 protocol of the project's own route or stdio")
    .addOption(new Option('--format <name>', 'what to print').choices(['text', 'json', 'markdown']).default('text'))
    .addHelpText(
      'after',
      "\nThe server's start-up code runs, and its handlers only for --calls.\nExit codes: 0 the same, 1 differs or crashes, 2 could not be checked.",
    );
  addServerOptions(command).action(
    async (operands: string[], flags: VerifyFlags & { against?: string; format: VerificationFormat }) => {
      const { own, serverArgs } = splitOperands(operands);
      if (own.length > 1) command.error("error: give one entry, and the server's own arguments after --");
      const [result, report] = await run(
        { ...flags, serverArgs, entry: own[0] ?? flags.entry },
        { against: flags.against },
        flags.format,
      );
      process.stdout.write(report);
      process.exitCode = result.exitCode;
    },
  );
}
