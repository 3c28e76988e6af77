import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Plan } from '../plan/plan.js';
import { UsageError } from '../plan/usage-error.js';
import { patchBase, renderDiff } from '../report/diff.js';
import { printable } from '../report/escape.js';
import type { UndoPatch } from '../report/run-result.js';
import { type GitState, readGitState } from './git-state.js';
import { closeJournal, openJournal, revertAll } from './journal.js';
import { StagedFile } from './staged-file.js';

export interface ApplyOptions {
  /** Also change files that have uncommitted changes. */
  force?: boolean;
  /** Stops the write, with nothing changed, unless files are already being replaced. */
  signal?: AbortSignal;
}

export interface ApplyResult {
  /** The files that were written, relative to the plan's root. */
  written: string[];
  /** Saved where git does not hold the old text of every file. */
  undoPatch?: UndoPatch;
}

/** Names the file and the cause, and leaves out our temporary file's name, which Node appends. */
function writing<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const cause = (error as Error).message.replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');
    throw new UsageError(`Cannot write ${printable(path)}: ${cause}. Nothing was changed.`);
  }
}

/** Throws if the plan would overwrite work that is in no commit. */
export function checkGitState(plan: Plan, { force }: ApplyOptions): GitState {
  const state = readGitState(plan.root, plan.changes);
  if (force || state.uncommitted.length === 0) return state;
  const list = state.uncommitted.map((path) => `  ${printable(path)}\n`).join('');
  throw new UsageError(
    `These files have uncommitted changes:\n${list}Nothing was changed. Commit or stash them, or pass --force.`,
  );
}

function saveUndoPatch(plan: Plan): UndoPatch {
  const base = patchBase(plan, plan.root);
  const path = join(mkdtempSync(join(tmpdir(), 'mcp-migrate-')), 'migration.patch');
  writeFileSync(path, renderDiff(plan, base));
  return { path, base };
}

/** Writes all of the plan or none of it. */
export async function applyPlan(plan: Plan, options: ApplyOptions = {}): Promise<ApplyResult> {
  const { root, changes } = plan;
  if (changes.length === 0) return { written: [] };
  const files = changes.map((change, index) => [new StagedFile(root, change.path, index), change] as const);
  const git = checkGitState(plan, options);
  writing(`to ${root}`, () => openJournal(plan));
  let undoPatch: UndoPatch | undefined;
  let committed = 0;
  try {
    for (const [file, { path, after, deleted }] of files) if (!deleted) writing(path, () => file.stage(after));
    if (!git.canUndo) undoPatch = writing(`the undo patch in ${tmpdir()}`, () => saveUndoPatch(plan));
    // Two turns of the event loop are sure to deliver a signal that came in the meantime.
    await setImmediate();
    await setImmediate();
    options.signal?.throwIfAborted();
    git.rememberWrites();
    for (const [file, { path, before, deleted }] of files) {
      writing(path, () => {
        if (!file.hasText(before)) throw new Error('the file changed after it was read');
        if (deleted) file.remove();
        else file.commit();
      });
      committed++;
    }
  } catch (error) {
    for (const [file] of files) file.discard();
    revertAll(files.slice(0, committed));
    for (const [file] of files.toReversed()) file.removeEmptyFolders();
    closeJournal(root);
    if (undoPatch) rmSync(dirname(undoPatch.path), { recursive: true });
    throw error;
  }
  closeJournal(root);
  return { written: changes.map(({ path }) => path), undoPatch };
}
