import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { UsageError } from '../plan/usage-error.js';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|AUTH(?!OR_)|CRED|PIN\b/i;
/** What shells and package managers set. Hiding these would only make paths and names unreadable. */
const ORDINARY_NAME =
  /^(_|PATH|HOME|PWD|OLDPWD|INIT_CWD|SHELL|USER|LOGNAME|TERM\w*|LANG|LC_\w+|TMPDIR|NODE|NODE_ENV|npm_(package|lifecycle)_\w+|npm_config_(\w+_)?prefix)$/;

export interface Environment {
  variables: NodeJS.ProcessEnv;
  /** Puts `$NAME` in place of each value that must not be shown. */
  hide(text: string): string;
}

function readEnvFile(path: string): NodeJS.Dict<string> {
  if (!existsSync(path) || statSync(path).isDirectory()) throw new UsageError(`The env file ${path} does not exist`);
  return parseEnv(new TextDecoder().decode(readFileSync(path))) as NodeJS.Dict<string>;
}

/** The forms in which a value turns up in a log or a message. */
function spellings(value: string): string[] {
  const lines = value.includes('\n') ? value.split('\n').filter((line) => line.length >= 8) : [];
  const password = URL.canParse(value) ? new URL(value).password : '';
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), password, ...lines];
}

/** The server's environment: ours, and over it the env file. A server may also read .env in `folders` by itself. */
export function loadEnvironment(
  options: { cwd: string; envFile?: string; headers?: Record<string, string> },
  folders: string[],
): Environment {
  const given = options.envFile === undefined ? {} : readEnvFile(resolve(options.cwd, options.envFile));
  const ownFiles = folders
    .flatMap((folder) => ['.env', '.env.local'].map((name) => join(folder, name)))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const names = new Map<string, string>();
  const keepSecret = (source: NodeJS.Dict<string>, shortest: number): void => {
    for (const [name, value = ''] of Object.entries(source)) {
      const isSecret = SECRET_NAME.test(name);
      if (
        ORDINARY_NAME.test(name) ||
        /^(true|false)$/.test(value) ||
        (isSecret ? /^\d{1,3}$/ : /^\d{1,5}$/).test(value)
      )
        continue;
      if (value.length < (isSecret ? 3 : shortest)) continue;
      for (const spelling of spellings(value)) if (spelling.length >= 3) names.set(spelling.toLowerCase(), name);
    }
  };
  keepSecret(process.env, 8);
  for (const source of [...ownFiles.map(readEnvFile), given]) keepSecret(source, 6);
  for (const [name, value] of Object.entries(options.headers ?? {})) keepSecret({ [name]: value.split(' ').at(-1) }, 6);
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((text) => text.replace(/[^\w\s]/g, '\\$&')).join('|') || '(?!)', 'gi');
  return {
    variables: { ...process.env, ...given },
    hide: (text) => text.replace(pattern, (value) => `$${names.get(value.toLowerCase())}`),
  };
}
