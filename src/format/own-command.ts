import { posix } from 'node:path';
import type { Unformatted } from '../plan/plan.js';
import type { ConfigFiles } from './config-files.js';
import type { Tool } from './formatter.js';

export type Fixer = Tool | 'eslint';

const WRITES: Record<Fixer, { script: RegExp; command: string[] }> = {
  prettier: { script: / (--write|-w)\b/, command: ['prettier', '--write'] },
  biome: { script: / (check|format)\b.* --(write|apply|fix)\b/, command: ['biome', 'format', '--write'] },
  eslint: { script: / --fix\b/, command: ['eslint', '--fix'] },
  oxfmt: { script: /^(?!.* (--check|--list-different|-l)\b)/, command: ['oxfmt'] },
};

/** How each package manager runs an installed program. */
const RUNNERS: Record<string, string[]> = { npm: ['npx'], pnpm: ['pnpm', 'exec'], yarn: ['yarn'], bun: ['bunx'] };
const LOCKFILES = ['bun.lock', 'bun.lockb', 'pnpm-lock.yaml', 'yarn.lock'];
/** More would not be readable as a line of the report. */
const MAX_NAMED_FILES = 10;

function managerOf(files: ConfigFiles, path: string): string {
  const declared = files
    .around(path, ['package.json'])
    .map((it) => /"packageManager":\s*"(\w+)/.exec(files.text(it))?.[1]);
  const locked = files.around(path, LOCKFILES).map((it) => /^[a-z]+/.exec(posix.basename(it))?.[0]);
  return [...declared, ...locked].find((name) => name && name in RUNNERS) ?? 'npm';
}

/** The project's script that formats, or else the formatter itself on just these files. */
export function ownCommands(files: ConfigFiles, left: { path: string; tool: Fixer }[]): Unformatted[] {
  const groups = new Map<string, { tool: Fixer; folder: string; script?: string; paths: string[] }>();
  for (const { path, tool } of left) {
    const writing = files.scriptsRunning(tool, path).filter(({ command }) => WRITES[tool].script.test(command));
    const script = writing.find(({ name }) => /format|fmt|prettier/.test(name)) ?? writing[0];
    const folder = script?.folder ?? posix.dirname(files.around(path, ['package.json'])[0] ?? '.');
    const group = groups.get(`${tool} ${folder}`) ?? { tool, folder, script: script?.name, paths: [] };
    groups.set(`${tool} ${folder}`, group);
    group.paths.push(path);
  }
  return [...groups.values()].map(({ tool, folder, script, paths }) => {
    const manager = managerOf(files, paths[0] as string);
    if (script) return { folder, command: [manager, 'run', script], paths };
    const names = paths.map((path) => files.seenFrom(`${folder}/package.json`, path).replace(/^-/, './-'));
    const targets = names.length > MAX_NAMED_FILES ? ['.'] : names;
    return { folder, command: [...(RUNNERS[manager] as string[]), ...WRITES[tool].command, ...targets], paths };
  });
}
