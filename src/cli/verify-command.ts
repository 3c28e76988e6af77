import { type Command, Option } from 'commander';
import type { Plan } from '../plan/plan.js';
import { printable } from '../report/escape.js';
import type { Verification, VerificationFormat, VerifyOptions } from '../verify/verify.js';
import { addCheckOptions, type ServerFlags, splitOperands } from './server-options.js';

export interface VerifyFlags extends ServerFlags {
  entry?: string;
  calls?: string;
  stateless?: boolean;
  build?: string | boolean;
  test?: string | boolean;
  format?: string;
  /** What followed `--`. */
  serverArgs?: string[];
}

const ENTRY_HELP = "the server's file, or its package's folder (default: from bin, the scripts or main)";
const NEED_VERIFY = ['entry', 'calls', 'build', 'test', 'envFile', 'route', 'header', 'timeout'];

export async function runVerifier(flags: VerifyFlags, more: VerifyOptions): Promise<Verification> {
  const { verify } = await import('../verify/verify.js');
  const onStep = (line: string): void => void process.stderr.write(`Verifying: ${printable(line)}\n`);
  const { entry, calls, stateless, build, test, envFile, serverArgs: args, route: routes, header: headers } = flags;
  const options = { entry, calls, stateless, build, test, envFile, args, routes, headers, onStep };
  return verify({ ...options, timeoutSeconds: flags.timeout, ...more });
}

/**
 * Checks what `plan` would make of the project against the project as it is. `report` is text. If it is to go into
 * Markdown, it leaves out what the server printed.
 */
export async function verifyPlan(plan: Plan, flags: VerifyFlags = {}): Promise<Verification & { report: string }> {
  const { renderVerification, withoutOutput } = await import('../verify/verify.js');
  const result = await runVerifier(flags, { plan });
  return { ...result, report: renderVerification(flags.format === 'markdown' ? withoutOutput(result) : result) };
}

/** Adds `--verify` and its options to the migrate command. */
export function addVerifyOptions(command: Command): void {
  command
    .option('--verify', 'migrate a scratch copy first, and write only if its server is the same')
    .option('--entry <file>', ENTRY_HELP);
  addCheckOptions(command).hook('preAction', (_program, running) => {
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
    .description('check that a server is the same as at a git revision, or that it works, and how it serves')
    .usage('[entry] [options] [-- server arguments]')
    .argument('[entry...]', ENTRY_HELP)
    .addOption(new Option('--entry <file>').hideHelp())
    .option('--against <revision>', 'compare the working tree with this git revision')
    .option('--stateless', "require the 2026-07-28 protocol of the project's own route or stdio")
    .addOption(new Option('--format <name>', 'what to print').choices(['text', 'json', 'markdown']).default('text'))
    .addHelpText(
      'after',
      "\nThe server's start-up code runs, and its handlers only for --calls and --test.\nExit codes: 0 the same, 1 differs or crashes, 2 could not be checked.",
    );
  addCheckOptions(command).action(
    async (operands: string[], flags: VerifyFlags & { against?: string; format: VerificationFormat }) => {
      const { own, serverArgs } = splitOperands(operands);
      if (own.length > 1) command.error("error: give one entry, and the server's own arguments after --");
      const result = await runVerifier(
        { ...flags, serverArgs, entry: own[0] ?? flags.entry },
        { against: flags.against },
      );
      const { renderVerification } = await import('../verify/verify.js');
      process.stdout.write(renderVerification(result, flags.format));
      process.exitCode = result.exitCode;
    },
  );
}
