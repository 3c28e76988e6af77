import { type Command, Option } from 'commander';

export function addLspCommand(program: Command): void {
  program
    .command('lsp')
    .description('run the language server')
    .option('--stdio', 'talk over stdin and stdout, which is also the default')
    // Some clients add this one. The protocol library reads it by itself.
    .addOption(new Option('--clientProcessId <pid>').hideHelp())
    .action(async () => (await import('../lsp/language-server.js')).startLanguageServer());
}
