import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { inspect } from 'node:util';
import { parse } from 'dotenv';
import { UsageError } from '../plan/usage-error.js';

const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|AUTH(?!OR_)|CRED|PIN\b/i;
/** What shells and package managers set. Hiding these would only make paths and names unreadable. */
const ORDINARY_NAME =
  /^(_|PATH|HOME|PWD|OLDPWD|INIT_CWD|SHELL|USER|LOGNAME|TERM\w*|LANG|LC_\w+|TMPDIR|NODE|NODE_ENV|npm_(package|lifecycle)_\w+|npm_config_(\w+_)?prefix)$/;
/** Such as .env, .env.development, local.env, .envrc and Wrangler's .dev.vars. */
const ENV_FILE = /^\.env|\.env$|^\.dev\.vars/;
const CODE_FILE = /\.[cm]?[jt]sx?$/;

export interface Environment {
  variables: NodeJS.ProcessEnv;
  /** Puts `$NAME` in place of each value that must not be shown. */
  hide(text: string): string;
}

function readEnvFile(path: string): NodeJS.Dict<string> {
  if (!existsSync(path) || statSync(path).isDirectory()) throw new UsageError(`The env file ${path} does not exist`);
  return parse(new TextDecoder().decode(readFileSync(path)));
}

/** The forms in which a value, or a secret part of it, turns up in a log or a message. */
function spellings(value: string): string[] {
  const lines = value.includes('\n') ? value.split('\n').filter((line) => line.length >= 8) : [];
  const url = URL.canParse(value) ? new URL(value) : undefined;
  const parts = [url?.password ?? '', ...[...(url?.searchParams.values() ?? [])].filter((it) => it.length >= 6)];
  const quoted = [JSON.stringify(value), inspect(value, { breakLength: Infinity })].map((it) => it.slice(1, -1));
  return [value, ...quoted, encodeURIComponent(value), ...parts, ...lines];
}

type Named = [name: string, value: string | undefined];

/** Each value among the arguments, under the name of its option where it has one. */
function valuesInArguments(args: string[]): Named[] {
  const nameOf = (option = ''): string => option.replace(/^-+/, '').replaceAll('-', '_').toUpperCase();
  return args.flatMap((arg, index): Named[] => {
    const [, option, value] = /^(-*[\w-]+)=(.*)$/s.exec(arg) ?? [];
    if (option) return [[nameOf(option), value]];
    const previous = /^-[\w-]+$/.exec(args[index - 1] ?? '')?.[0];
    if (/^--?[a-z][a-z-]*$/i.test(arg) && !SECRET_NAME.test(previous ?? '')) return [];
    const name = previous ? nameOf(previous) : `ARGUMENT_${index + 1}`;
    return [arg, ...(/: |Bearer /.test(arg) ? arg.split(' ').slice(-1) : [])].map((it) => [name, it]);
  });
}

/** A header's value, and what a server may take out of it: a token, a cookie, a password. */
function valuesInHeader([name, value]: [string, string]): Named[] {
  const basic = /^Basic (.*)/i.exec(value)?.[1];
  const cookies = value.split(/;\s*/).map((pair) => pair.replace(/^[^=]*=/, ''));
  const password =
    basic &&
    Buffer.from(basic, 'base64')
      .toString()
      .replace(/^[^:]*:/, '');
  return [value.split(' ').at(-1), ...cookies.filter((it) => it !== value), password].map((part) => [name, part]);
}

export interface EnvironmentOptions {
  cwd: string;
  envFile?: string;
  args?: string[];
  routes?: string[];
  headers?: Record<string, string>;
}

/** The server's environment: ours, and over it the env file. It may also read env files by itself, here or among `files`. */
export function loadEnvironment(options: EnvironmentOptions, files: string[]): Environment {
  const given = options.envFile === undefined ? {} : readEnvFile(resolve(options.cwd, options.envFile));
  const named = [...readdirSync(options.cwd), ...(options.args ?? [])].map((arg) =>
    resolve(options.cwd, arg.replace(/^-[\w-]+=/, '')),
  );
  const ownFiles = [...files, ...named].filter(
    (path) => ENV_FILE.test(basename(path)) && !CODE_FILE.test(path) && existsSync(path) && statSync(path).isFile(),
  );
  const names = new Map<string, string>();
  const keepSecret = (values: Named[], shortest: number): void => {
    for (const [name, value = ''] of values) {
      const isSecret = SECRET_NAME.test(name);
      if (/^(true|false)$/.test(value) || (isSecret ? /^\d{1,3}$/ : /^\d{1,5}$/).test(value)) continue;
      if (value.length < (isSecret ? 3 : shortest)) continue;
      for (const spelling of spellings(value)) if (spelling.length >= 3) names.set(spelling.toLowerCase(), name);
    }
  };
  keepSecret(
    Object.entries(process.env).filter(([name]) => !ORDINARY_NAME.test(name)),
    8,
  );
  keepSecret(
    [...ownFiles.map(readEnvFile), given].flatMap(Object.entries).filter(([name]) => name !== 'NODE_ENV'),
    6,
  );
  keepSecret(valuesInArguments(options.args ?? []), 6);
  keepSecret(Object.entries(options.headers ?? {}).flatMap(valuesInHeader), 4);
  keepSecret(
    (options.routes ?? []).flatMap((route) => [...new URLSearchParams(route.split('?')[1])]),
    4,
  );
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((text) => text.replace(/[^\w\s]/g, '\\$&')).join('|') || '(?!)', 'gi');
  return {
    variables: { ...process.env, ...given },
    hide: (text) => text.replace(pattern, (value) => `$${names.get(value.toLowerCase())}`),
  };
}
