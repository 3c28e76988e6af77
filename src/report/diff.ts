import type { FileChange, Plan } from '../plan/plan.js';
import { isInside } from '../workspace/project-path.js';
import { repositoryOf } from '../workspace/repository.js';
import { hunksOf } from './hunks.js';
import { pathFrom } from './run-result.js';

/** Quotes a name as git does. */
function gitName(name: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: git wants these in octal
  const escaped = name.replace(/[\0-\x1f\x7f"\\]/g, (it) => `\\${it.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return escaped === name ? name : `"${escaped}"`;
}

export function fileDiff(change: FileChange, path: string): string {
  const [from, to] = [gitName(`a/${path}`), gitName(`b/${path}`)];
  // The tab shows where a name with spaces ends.
  const end = path.includes(' ') ? '\t\n' : '\n';
  if (change.deleted)
    return `diff --git ${from} ${to}\ndeleted file mode 100644\n--- ${from}${end}+++ /dev/null\n${hunksOf(change)}`;
  const source = change.before === undefined ? 'new file mode 100644\n--- /dev/null\n' : `--- ${from}${end}`;
  return `diff --git ${from} ${to}\n${source}+++ ${to}${end}${hunksOf(change)}`;
}

/** The folder that a patch's paths start from. In a repository, `git apply` always reads them from the top. */
export function patchBase(plan: Plan, cwd: string): string {
  return repositoryOf(plan.root) ?? (isInside(cwd, plan.root) && !repositoryOf(cwd) ? cwd : plan.root);
}

export function renderDiff(plan: Plan, base: string): string {
  return plan.changes.map((change) => fileDiff(change, pathFrom(base, plan, change.path))).join('');
}
