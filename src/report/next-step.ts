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

export function installCommand({ installs, cwd }: RunResult): string {
  const commands = installs.map(({ folder, manager }) =>
    folder === cwd ? `${manager} install` : `(cd ${shellWord(relative(cwd, folder))} && ${manager} install)`,
  );
  return commands.join(' && ');
}

export function nextStep(run: RunResult): string {
  const { plan, mode, installs } = run;
  const install = installs.length > 0 ? `\`${installCommand(run)}\`` : undefined;
  if (run.verification && run.verification.exitCode !== 0)
    return 'Next: deal with what the check found, then run mcp-migrate again';
  if (mode !== 'write' && plan.changes.length > 0) {
    const apply = mode === 'dry-run' ? ` or pipe the diff to \`${applyCommand(run)}\`` : '';
    return `Next: run again without --${mode}${apply}${install ? `, then run ${install}` : ''}`;
  }
  if (!isComplete(plan)) {
    // A run refuses to change a file with edits that are in no commit.
    const needsCommit = repositoryOf(plan.root) !== undefined;
    const what = findingsWith(plan, 'todo').length > 0 ? 'fix the places above' : 'remove what holds the package back';
    return `Next: ${install ? `run ${install}, ` : ''}${what}, ${needsCommit ? 'commit, ' : ''}then run mcp-migrate again`;
  }
  if (install) return `Next: run ${install}`;
  return plan.changes.length > 0 ? 'Next: review the changes and run your tests' : '';
}
