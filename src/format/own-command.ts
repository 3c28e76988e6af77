import { posix } from 'node:path';
import type { Unformatted } from '../plan/plan.js';
import type { ConfigFiles } from './config-files.js';
import type { Tool } from './formatter.js';

const WRITES: Record<Tool, { script: RegExp; command: string[] }> = {
  prettier: { script: / (--write|-w)\b/, command: ['prettier', '--write'] },
  biome: { script: / (check|format)\b.* --(write|apply|fix)\b/, command: ['biome', 'format', '--write'] },
  oxfmt: { script: /^(?!.* (--check|--list-different|-l)\b)/, command: ['oxfmt'] },
};

/** By lockfile: the package manager, and how it runs an installed program. */
const MANAGERS: Record<string, [string, string[]]> = {
  'pnpm-lock.yaml': ['pnpm', ['pnpm', 'exec']],
  'yarn.lock': ['yarn', ['yarn']],
  'bun.lock': ['bun', ['bunx']],
  'bun.lockb': ['bun', ['bunx']],
};

/** The project's script that formats, or else the formatter itself on just these files. */
export function ownCommands(files: ConfigFiles, left: { path: string; tool: Tool }[]): Unformatted[] {
  const commands = new Map<string, Unformatted>();
  for (const { path, tool } of left) {
    const [lockfile = ''] = files.around(path, Object.keys(MANAGERS));
    const [manager, runner] = MANAGERS[posix.basename(lockfile)] ?? ['npm', ['npx']];
    const writing = files.scriptsRunning(tool, path).filter(({ command }) => WRITES[tool].script.test(command));
    const script = writing.find(({ name }) => /format|fmt|prettier/.test(name)) ?? writing[0];
    const folder = script?.folder ?? posix.dirname(files.around(path, ['package.json'])[0] ?? '.');
    const key = `${tool} ${folder}`;
    const entry = commands.get(key) ?? {
      folder,
      command: script ? [manager, 'run', script.name] : [...runner, ...WRITES[tool].command],
      paths: [],
    };
    entry.paths.push(path);
    if (!script) entry.command.push(files.seenFrom(`${folder}/package.json`, path).replace(/^-/, './-'));
    commands.set(key, entry);
  }
  return [...commands.values()];
}
