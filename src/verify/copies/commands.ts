import fs from 'node:fs';
import { join } from 'node:path';
import { type Copy, counterpartOf } from './copy.js';

/** A script that runs `command` where it is. pnpm's and Windows' commands find their package from their own path. */
function callerOf(command: string): string {
  if (command.endsWith('.cmd')) return `@"${command.replaceAll('%', '%%')}" %*\r\n`;
  return `#!/bin/sh\nexec '${command.replaceAll("'", "'\\''")}' "$@"\n`;
}

/** Gives a folder of the copy the commands that are installed in `from`, unless it has them already. */
export function addCommands(copy: Copy, folder: string, from: string): void {
  const [installed, own] = [join(from, 'node_modules', '.bin'), join(copy.root, folder, 'node_modules', '.bin')];
  if (!fs.existsSync(installed)) return;
  fs.mkdirSync(own, { recursive: true });
  for (const entry of fs.readdirSync(installed, { withFileTypes: true })) {
    const [command, path] = [join(installed, entry.name), join(own, entry.name)];
    const isTaken = fs.lstatSync(path, { throwIfNoEntry: false });
    if (isTaken || entry.name.endsWith('.ps1') || !fs.existsSync(command)) continue;
    const target = fs.realpathSync(command);
    if (entry.isSymbolicLink()) fs.symlinkSync(counterpartOf(target, copy) ?? target, path);
    else fs.writeFileSync(path, callerOf(target), { mode: 0o755 });
  }
}
