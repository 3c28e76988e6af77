import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { printable } from '../report/escape.js';
import { fileNotes, projectNote, shareOf } from '../report/one-file.js';
import { refuseIfInterrupted } from '../write/journal.js';
import { locateFile } from '../write/locate-file.js';
import type { MigrateOptions } from './migrate-command.js';

/** Prints the migrated text of one file, planned together with its project. Returns the exit code. */
export async function filterStdin(file: string, options: MigrateOptions): Promise<number> {
  const input = await buffer(process.stdin);
  let output: Buffer | string = input;
  try {
    if (!isUtf8(input)) {
      process.stderr.write(`${printable(file)} is left as it is: it is not UTF-8.\n`);
      return 1;
    }
    const { loadWorkspace, planMigration } = await import('../planner/engine.js');
    const { ignore, only, skip, zod, partial, stateless, typecheck, formatting } = options;
    const { root, path } = locateFile(file);
    refuseIfInterrupted(root);
    const workspace = loadWorkspace({ paths: [root], ignore });
    const text = input.toString();
    workspace.override(path, text);
    const plan = planMigration(workspace, { only, skip, zod, partial, stateless, typecheck, formatting });
    const share = shareOf(plan, path, text);
    output = share.change?.after ?? input;
    const notes = [...fileNotes(share, file), share.change && projectNote(plan)];
    for (const note of notes) if (note) process.stderr.write(`${printable(note)}\n`);
    return share.obstacle || share.findings.some(({ status }) => status === 'todo') ? 1 : 0;
  } finally {
    // An editor may replace its buffer with the output whatever the exit code, so there is always output.
    process.stdout.write(output);
  }
}
