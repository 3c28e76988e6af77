// A bundle of its own: it holds the official client, and is loaded only when a server is to be checked.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Plan } from '../plan/plan.js';
import { UsageError } from '../plan/usage-error.js';
import { loadEnvironment } from '../runtime/environment.js';
import type { RouteOptions } from '../runtime/find-servers.js';
import { isTestPath } from '../syntax/source.js';
import { ownerOf } from '../workspace/build-output.js';
import { findRoot, foldersUpFrom } from '../workspace/find-root.js';
import type { Project } from '../workspace/project.js';
import { realPathOf } from '../workspace/project-path.js';
import { readCalls } from './checks/real-calls.js';
import { checkTypes } from './checks/types.js';
import { conclude } from './conclude.js';
import { type Copy, filesIn } from './copies/copy.js';
import { type Entries, EntryFinder } from './copies/entry.js';
import { Scratch } from './copies/scratch.js';
import { hasScript } from './copies/scripts.js';
import { judgeSides } from './judge-sides.js';
import { Findings, type Verification } from './result.js';
import { type ModernNeed, ServerChecks } from './run-checks.js';
import { type RunSettings, Side } from './side.js';

export { renderVerification, type VerificationFormat, withoutOutput } from './render.js';
export type { Check, Difference, OwnServing, Verification } from './result.js';

export interface VerifyOptions extends RouteOptions {
  /** What relative paths start from, and where the server runs. Default: the working directory. */
  cwd?: string;
  /** The file that starts or exports the server, or its package's folder. Default: found from `bin`, the scripts or `main`. */
  entry?: string;
  /** Compare the working tree with this git revision. */
  against?: string;
  /** Compare the working tree with what this plan would make of it. */
  plan?: Plan;
  /** The server's command-line arguments. */
  args?: string[];
  envFile?: string;
  /** A JSON file of calls to make with the real handlers. */
  calls?: string;
  /** The project's own route or stdio must speak the 2026-07-28 protocol, unless `plan` says that it leaves it. */
  stateless?: boolean;
  /** For each step of the server. Default: 30. */
  timeoutSeconds?: number;
  /** Builds each side in its copy, and runs what that writes. `true` stands for the package's `build` script. */
  build?: boolean | string;
  /** Runs the project's tests in each copy. `true` stands for the package's `test` script. */
  test?: boolean | string;
  /** Gets a line as each step begins. */
  onStep?(line: string): void;
}

const SERVER_CODE = /@modelcontextprotocol\/(sdk\/)?server/;

function inProject(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/') || '.';
}

/** Where to look for the entry: in the one package that a plan changes, or else where the user is. */
function folderToSearch(root: string, cwd: string, plan?: Plan): string {
  const [only, ...others] = plan?.packages ?? [];
  if (only && others.length === 0) return only.folder;
  return inProject(root, cwd).startsWith('..') ? '.' : inProject(root, cwd);
}

function hasServerCode({ documents }: Project): boolean {
  return documents.some(({ path, text }) => !isTestPath(path) && SERVER_CODE.test(text));
}

function entriesOf(copy: Copy, folder: string, file: string | undefined, options: VerifyOptions): Entries {
  const { project } = copy;
  const finder = new EntryFinder(project, !!options.build);
  const named = file === undefined ? undefined : finder.named(inProject(copy.source, file));
  if (named) return named;
  // The migration may have renamed it, so a revision need not have it.
  if (file !== undefined && !copy.isRevision)
    throw new UsageError(`${options.entry} is neither a source file of the project nor built from one`);
  // The program of a client would do its real work if it were started.
  if (options.test && !hasServerCode(project)) return { owner: ownerOf(project, folder), candidates: [] };
  const entries = finder.inFolder(folder);
  if (entries.candidates.length > 0 || options.test) return entries;
  throw new UsageError(
    'No server was found from bin, main or the scripts of package.json. Name its file as the entry, or check a client or library with --test',
  );
}

/** A plan leaves a server that needs its sessions as it is, and says so. */
function modernNeed({ stateless, plan }: VerifyOptions): ModernNeed {
  if (!stateless) return 'never';
  const hasRefused = plan?.findings.some(({ rule, status }) => rule === 'stateless' && status === 'todo');
  return hasRefused || plan?.packages.some(({ heldBack }) => heldBack) ? 'if-converted' : 'always';
}

/** One run checks one entry, and a plan may change packages that the entry does not use. */
function noteUncovered(plan: Plan, { copy, packages }: Side, findings: Findings[]): void {
  const changed = plan.changes.flatMap(({ path, kind }) => (kind === 'source' ? ownerOf(copy.project, path) : []));
  const uncovered = [...new Set(changed)].filter((it) => packages.length > 0 && !packages.includes(it));
  if (uncovered.length === 0) return;
  findings
    .at(-1)
    ?.notChecked.add(`${uncovered.map(({ folder }) => folder).join(', ')}: changed, but not used by this entry`);
}

/**
 * Checks that a migrated server is the same server, or with neither `plan` nor `against` that it starts, lists and
 * answers. Both sides run in scratch copies: start-up code does run, and handlers only for `calls` and `test`.
 * Throws a `UsageError` for an option that cannot be used.
 */
export async function verify(options: VerifyOptions = {}): Promise<Verification> {
  const { plan, against } = options;
  const cwd = realpathSync(options.cwd ?? '.');
  const named = options.entry === undefined ? undefined : realPathOf(resolve(cwd, options.entry));
  const file = named && statSync(named, { throwIfNoEntry: false })?.isDirectory() ? undefined : named;
  const near = file ? dirname(file) : (named ?? cwd);
  const root = plan?.root ?? findRoot([[...foldersUpFrom(near)].find(existsSync) ?? cwd]);
  if (!existsSync(join(root, 'package.json')))
    throw new UsageError(
      `There is no package.json in ${root} or above it. Name the server's file or folder as the entry`,
    );
  const calls = options.calls === undefined ? undefined : readCalls(resolve(cwd, options.calls), options.calls);
  const folder = named && !file ? inProject(root, named) : folderToSearch(root, cwd, plan);
  options.onStep?.('Copying the project');
  const scratch = Scratch.of(root);
  const finished = new AbortController();
  const sides: Side[] = [];
  let typeCheck: Promise<void> | undefined;
  try {
    const after = scratch.copyWorkingTree('migrated', plan);
    const unplanned = plan?.changes.length ? scratch.copyWorkingTree('original') : undefined;
    const before = unplanned ?? (against === undefined ? undefined : scratch.copyRevision('original', against));
    const entries = entriesOf(after, folder, file, options);
    const entriesBefore = before && entriesOf(before, folder, file, options);
    if (options.test === true && !hasScript(entries.owner, 'test'))
      throw new UsageError(`${entries.owner.manifestPath} has no test script. Give --test a command`);
    const copies = before ? [before, after] : [after];
    const { variables, hide } = loadEnvironment({ ...options, cwd }, copies.flatMap(filesIn));
    const temporary = { TMPDIR: scratch.temporary, TMP: scratch.temporary, TEMP: scratch.temporary };
    const settings: RunSettings = {
      routes: options.routes,
      headers: options.headers,
      args: options.args ?? [],
      cwd: inProject(root, cwd).startsWith('..') ? entries.owner.folder : inProject(root, cwd),
      timeoutMs: (options.timeoutSeconds ?? 30) * 1000,
      env: { ...process.env, ...temporary },
      serverEnv: { ...variables, ...temporary },
      signal: finished.signal,
      build: options.build || undefined,
      test: options.test || undefined,
      onStep: (line) => finished.signal.aborted || options.onStep?.(line),
    };
    const original = before && entriesBefore && new Side('original', before, entriesBefore, settings);
    const migrated = new Side(original ? 'migrated' : 'alone', after, entries, settings);
    sides.push(...(original ? [original, migrated] : [migrated]));
    const typeFindings = new Findings('types');
    typeCheck = original && checkTypes(original, migrated, typeFindings);
    typeCheck?.catch(() => {});
    const types = typeCheck && { findings: typeFindings, done: typeCheck };
    const servers = new ServerChecks(original, migrated, { calls, modern: modernNeed(options) });
    const isEntryNamed = file !== undefined;
    const { findings, failure, hasServer } = await judgeSides({ original, migrated, servers, types, isEntryNamed });
    if (plan) noteUncovered(plan, migrated, findings);
    const entry = hasServer ? migrated.entry?.path : undefined;
    return conclude({ entry, sdk: servers.sdk, isComparison: original !== undefined }, findings, failure, hide);
  } finally {
    finished.abort();
    await Promise.allSettled([typeCheck, ...sides.flatMap((side) => [side.ready, side.stop()])]);
    scratch.remove();
  }
}
