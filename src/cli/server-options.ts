import { type Command, InvalidArgumentError } from 'commander';

/** The flags of every command that starts the user's server. */
export interface ServerFlags {
  envFile?: string;
  route?: string[];
  header?: Record<string, string>;
  timeout?: number;
}

export const DEFAULT_TIMEOUT_SECONDS = 30;

export function numberBetween(low: number, high: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= low && Number(text) <= high) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${low} to ${high}.`);
  };
}

export function collectRoute(path: string, earlier: string[] = []): string[] {
  if (!path.startsWith('/')) throw new InvalidArgumentError('Give a path that begins with a slash, such as /mcp.');
  return [...earlier, path];
}

export function collectHeader(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([\w-]+):\s*([ -~]*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as "Name: value".');
  return { ...earlier, [name.toLowerCase()]: value };
}

export function addServerOptions(command: Command): Command {
  return command
    .option('--env-file <file>', "add these variables to the server's environment")
    .option('--route <path>', 'where an HTTP server serves MCP, if it is not found (repeatable)', collectRoute)
    .option('--header <header>', 'send "Name: value" to that route, to get past its auth (repeatable)', collectHeader)
    .option(
      '--timeout <seconds>',
      `stop the server if one step takes longer (default: ${DEFAULT_TIMEOUT_SECONDS})`,
      numberBetween(1, 86_400),
    );
}

/** The options that `mcp-migrate --verify` and `verify` share. */
export function addCheckOptions(command: Command): Command {
  command
    .option('--calls <file>', 'also make the calls in this JSON file, with the real handlers')
    .option('--test [command]', "also run the project's tests in each copy (default: its test script)")
    .option('--build [command]', 'build each copy, and run what that writes (default: its build script)');
  return addServerOptions(command);
}

/** Commander mixes what follows `--` with the other operands, so it is counted off the end. */
export function splitOperands(operands: string[]): { own: string[]; serverArgs: string[] } {
  const dashes = process.argv.indexOf('--');
  const serverArgs = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  return { own: operands.slice(0, operands.length - serverArgs.length), serverArgs };
}
