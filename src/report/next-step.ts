import { join, relative } from 'node:path';
import { isInside } from '../workspace/project-path.js';
import { repositoryOf } from '../workspace/repository.js';
import { patchBase } from './diff.js';
import { shellWord } from './escape.js';
import { findingsWith, isComplete, type RunResult } from './run-result.js';

/** `git apply`, run where it sees every file of the patch: from a subfolder, it skips the others in silence. */
export function applyCommand({ plan, cwd }: RunResult, base = patchBase(plan, cwd)): string {
  const seesAll = repositoryOf(cwd) === base && plan.changes.every(({ path }) => isInside(cwd, join(plan.root, path)));
  return cwd === base || seesAll ? 'git apply' : `git -C ${shellWord(relative(cwd, base))} apply`;
}

function inFolder(cwd: string, folder: string, command: string): string {
  return folder === cwd ? command : `(cd ${shellWord(relative(cwd, folder))} && ${command})`;
}

export function installCommand({ installs, cwd }: RunResult): string {
  return installs.map(({ folder, manager }) => inFolder(cwd, folder, `${manager} install`)).join(' && ');
}

/** The project's own command for the files that we could not format. */
export function formatCommand({ plan, cwd }: Pick<RunResult, 'plan' | 'cwd'>): string {
  const quoted = (word: string): string => (/^(--)?\w[\w:-]*$/.test(word) ? word : shellWord(word));
  return (plan.unformatted ?? [])
    .map(({ folder, command }) => inFolder(cwd, join(plan.root, folder), command.map(quoted).join(' ')))
    .join(' && ');
}

export function nextStep(run: RunResult): string {
  const { plan, mode } = run;
  const commands = [installCommand(run), formatCommand(run)].filter(Boolean);
  const toRun = commands.map((command) => `\`${command}\``).join(' and ');
  if (run.verification && run.verification.exitCode !== 0)
    return 'Next: fix what --verify found, then run mcp-migrate again';
  if (mode !== 'write' && plan.changes.length > 0) {
    const apply = mode === 'dry-run' ? ` or pipe the diff to \`${applyCommand(run)}\`` : '';
    return `Next: run again without --${mode}${apply}${toRun ? `, then run ${toRun}` : ''}`;
  }
  if (!isComplete(plan)) {
    // A run refuses to change a file with edits that are in no commit.
    const needsCommit = repositoryOf(plan.root) !== undefined;
    const what =
      findingsWith(plan, 'todo').length > 0 ? 'fix the places above' : 'deal with what keeps the package on v1';
    return `Next: ${toRun ? `run ${toRun}, ` : ''}${what}, ${needsCommit ? 'commit, ' : ''}then run mcp-migrate again`;
  }
  if (toRun) return `Next: run ${toRun}`;
  return plan.changes.length > 0 ? 'Next: review the changes and run your tests' : '';
}
