import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Plan } from '../plan/plan.js';
import { UsageError } from '../plan/usage-error.js';
import { type FileWrite, readGitState } from './git-state.js';
import { isRunning } from './process-state.js';
import { StagedFile } from './staged-file.js';

const JOURNAL = '.mcp-migrate-journal';
const LONGEST_WRITE_MS = 10_000;

/** Exists only while files are being replaced, and says how to put them back. */
interface Journal {
  pid: number;
  entries: FileWrite[];
}

export function openJournal({ root, changes }: Plan): void {
  const entries = changes.map(({ path, before, after, deleted }) => ({ path, before, after, deleted }));
  try {
    const journal: Journal = { pid: process.pid, entries };
    writeFileSync(join(root, JOURNAL), JSON.stringify(journal), { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') throw new Error('another run is writing to this project');
    closeJournal(root);
    throw error;
  }
}

export function closeJournal(root: string): void {
  rmSync(join(root, JOURNAL), { force: true });
}

function readJournal(root: string): Journal {
  try {
    return JSON.parse(readFileSync(join(root, JOURNAL), 'utf8'));
  } catch (error) {
    // The run was killed while it wrote the journal, before it touched any file.
    if (error instanceof SyntaxError) return { pid: process.pid, entries: [] };
    throw error;
  }
}

export function wasInterrupted(root: string): boolean {
  return existsSync(join(root, JOURNAL));
}

/** For runs that must not write: a plan made from a half-written project would be wrong. */
export function refuseIfInterrupted(root: string): void {
  if (!wasInterrupted(root)) return;
  throw new UsageError(`An earlier run was stopped while it wrote to ${root}. Run mcp-migrate there to finish it.`);
}

const resultOf = ({ after, deleted }: FileWrite): string | undefined => (deleted ? undefined : after);

export function revertAll(files: (readonly [StagedFile, FileWrite])[]): void {
  for (const [file] of files) file.discard();
  for (const [file, write] of files.toReversed()) file.revert(write.before, resultOf(write));
}

/** Takes back what a killed run had written, so that the next plan starts from a whole project. */
export async function recoverProject(root: string): Promise<void> {
  if (!wasInterrupted(root)) return;
  const { pid, entries } = readJournal(root);
  // The writer may be alive and about to finish. Ids are reused, so the wait has an end.
  const deadline = Date.now() + LONGEST_WRITE_MS;
  while (wasInterrupted(root) && pid !== process.pid && isRunning(pid) && Date.now() < deadline) await setTimeout(50);
  if (!wasInterrupted(root)) return;
  const files = entries.map((entry, index) => [new StagedFile(root, entry.path, index), entry] as const);
  const written = files.filter(([file, write]) => file.hasText(resultOf(write)));
  if (written.length < files.length) {
    // If the half-written project has been committed, the old texts will be uncommitted changes, but ours.
    const restored = written.map(([, { path, before = '' }]) => ({ path, after: before }));
    readGitState(root, restored).rememberWrites();
    revertAll(files);
  }
  closeJournal(root);
}
