import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Plan } from '../plan/plan.js';
import type { Workspace } from '../planner/engine.js';
import { isRunning } from '../write/process-state.js';

const PLANNED_FROM = /(\.[cm]?[jt]sx?|(^|\/)(package|tsconfig[^/]*)\.json)$/;

interface SavedPlan {
  plan: Plan;
  fingerprint: string;
}

/** Stays the same while workers write the plan, file by file, and changes with any other edit. */
function fingerprintOf(workspace: Workspace, plan: Plan): string {
  const changes = new Map(plan.changes.map((change) => [change.path, change]));
  const hash = createHash('sha256');
  for (const path of workspace.paths) {
    if (!PLANNED_FROM.test(path)) continue;
    const [text, change] = [workspace.read(path)?.text, changes.get(path)];
    hash.update(`${path}\0${change?.kind === 'source' && text === change.after ? change.before : text}\0`);
  }
  return hash.digest('hex');
}

/** A folder that only this user can read, cleared of what runs that have ended left in it. */
function privateFolder(): string {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `mcp-migrate-plans-${user ?? 'user'}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (user !== undefined && lstatSync(folder).uid !== user) throw new Error(`${folder} belongs to another user`);
  for (const name of readdirSync(folder)) {
    if (!isRunning(Number.parseInt(name, 10))) rmSync(join(folder, name), { force: true });
  }
  return folder;
}

function claim(lock: string): boolean {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Nothing, if the process that holds the lock ends without saving a plan. */
async function waitForPlan(file: string, lock: string): Promise<SavedPlan | undefined> {
  for (;;) {
    const owner = readFileSync(lock, 'utf8');
    const mayStillCome = owner === '' || isRunning(Number(owner));
    if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
    if (!mayStillCome) return undefined;
    await setTimeout(20);
  }
}

/**
 * Gives all workers of a run the same plan. The first to ask makes it, and no worker writes before it has the plan,
 * so the plan is made from the project as it was, however late a worker starts.
 */
export async function sharedPlan(runner: number, key: string, workspace: Workspace, make: () => Plan): Promise<Plan> {
  const stem = join(privateFolder(), `${runner}-${createHash('sha256').update(key).digest('hex').slice(0, 16)}`);
  // One process may start several runs. A plan from an earlier one is passed over unless it still fits.
  for (let attempt = 0; ; attempt++) {
    const [file, lock] = [`${stem}-${attempt}.json`, `${stem}-${attempt}.lock`];
    if (claim(lock)) {
      const plan = make();
      const saved: SavedPlan = { plan, fingerprint: fingerprintOf(workspace, plan) };
      writeFileSync(`${file}.tmp`, JSON.stringify(saved));
      renameSync(`${file}.tmp`, file);
      return plan;
    }
    const saved = await waitForPlan(file, lock);
    if (saved && saved.fingerprint === fingerprintOf(workspace, saved.plan)) return saved.plan;
  }
}
