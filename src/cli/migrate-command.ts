import { type Command, Option } from 'commander';
import { FORMATS, type Format } from '../report/formats.js';
import type { VerifyFlags } from './verify-command.js';

export interface MigrateOptions extends VerifyFlags {
  verify?: boolean;
  dryRun?: boolean;
  check?: boolean;
  only?: string[];
  skip?: string[];
  ignore?: string[];
  zod?: 'keep' | 'upgrade';
  partial?: boolean;
  stateless?: boolean;
  typecheck?: boolean;
  formatting?: boolean;
  install?: boolean;
  force?: boolean;
  format?: Format;
  stdinFilepath?: string;
}

const WHOLE_PROJECT_OPTIONS = ['dryRun', 'check', 'format', 'install', 'verify'];

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((id) => id.trim())];
}

/** Makes migrating what the program does when it is given no command. */
export function addMigrateCommand(program: Command): void {
  program
    .argument('[paths...]', 'files and folders to migrate (default: .)')
    .option('--dry-run', 'write nothing, and print a diff for `git apply`')
    .option('--check', 'write nothing, and exit with 1 if anything would change')
    .option('--only <ids>', 'apply just these rules, separated by commas', collectList)
    .option('--skip <ids>', 'leave out these rules', collectList)
    .option('--ignore <glob>', 'do not change these files (repeatable)', collect)
    .addOption(new Option('--zod <choice>', 'keep zod 3 or upgrade to zod 4').choices(['keep', 'upgrade']))
    .option('--partial', 'migrate the rest of a package that must keep a part on v1')
    .option('--stateless', 'also move the serving code to the 2026-07-28 protocol')
    .option('--no-typecheck', 'do not check the result with a compiler, nor repair its type errors')
    .option('--no-formatting', "do not lay out the changed files for the project's formatter")
    .addOption(new Option('--install', "then run the project's package manager").conflicts(['dryRun', 'check']))
    .option('--force', 'also change files that have uncommitted changes')
    .addOption(new Option('--format <name>', 'what to print (default: text, or diff for --dry-run)').choices(FORMATS))
    .addOption(
      new Option('--stdin-filepath <path>', 'filter this one file from stdin to stdout').conflicts(
        WHOLE_PROJECT_OPTIONS,
      ),
    )
    .action(async (paths: string[], options: MigrateOptions) => {
      if (options.stdinFilepath !== undefined) {
        if (paths.length > 0) program.error('error: --stdin-filepath takes no other path');
        const { filterStdin } = await import('./filter-stdin.js');
        process.exitCode = await filterStdin(options.stdinFilepath, options);
        return;
      }
      const { migrate } = await import('./migrate.js');
      process.exitCode = await migrate(paths, options);
    });
}
