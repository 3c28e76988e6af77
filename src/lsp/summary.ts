// What to tell the user about a migration.
import type { FileChange, Plan } from '../plan/plan.js';
import { formatCommand, installCommand } from '../report/next-step.js';
import {
  checkLines,
  count,
  findingsWith,
  heldBackLines,
  isComplete,
  type RunResult,
  zodLines,
} from '../report/run-result.js';
import { renderText } from '../report/text.js';
import { installsFor } from '../write/install.js';
import { MIGRATE_PACKAGE } from './diagnostics.js';
import type { Project } from './project.js';
import type { Summary } from './protocol.js';

const MAX_NAMES = 5;

function listed(paths: string[]): string {
  const more = paths.length > MAX_NAMES ? ` and ${paths.length - MAX_NAMES} more` : '';
  return paths.slice(0, MAX_NAMES).join(', ') + more;
}

function sentences(parts: (string | false)[]): string {
  return parts.flatMap((part) => (part ? part.replace(/\.?$/, '.') : [])).join(' ');
}

export function plainSummary(state: Summary['state'], message: string): Summary {
  return { state, message: sentences([message]), hasPlaces: state === 'failed', installs: [] };
}

/** For a plan that was applied whole, or that changes nothing. */
export async function summaryOf({ options }: Project, plan: Plan): Promise<Summary> {
  const installs = await installsFor(plan);
  const run: RunResult = { plan, mode: 'write', cwd: plan.root, installs, stateless: options.stateless };
  const [todos, notices] = [findingsWith(plan, 'todo'), findingsWith(plan, 'notice')];
  const commands = [installCommand(run), formatCommand(run)].filter(Boolean);
  const { length } = plan.changes;
  const message = sentences([
    todos.length > 0 &&
      `${count(todos.length, 'place')} left to do by hand, in ${listed([...new Set(todos.map(({ path }) => path))])}`,
    ...heldBackLines(run),
    length > 0 && `Migrated ${count(length, 'file')} to MCP SDK v2`,
    length === 0 && (isComplete(plan) ? 'There is nothing to migrate' : 'No file changed'),
    commands.length > 0 && `Next, run ${commands.map((it) => `\`${it}\``).join(' and ')}`,
    notices.length > 0 && `There ${notices.length === 1 ? 'is' : 'are'} ${count(notices.length, 'notice')} to read`,
    ...zodLines(run),
    ...(plan.typecheck?.status === 'full' ? [] : checkLines(run)),
  ]);
  const state = isComplete(plan) ? 'done' : 'unfinished';
  return { state, message, report: renderText(run), hasPlaces: state !== 'done' || notices.length > 0, installs };
}

/** The same for texts that differ only by what a formatter or an import sorter does on saving. */
function wordsOf(text = ''): string {
  return (text.match(/[\w$]+/g) ?? []).sort().join();
}

/** For a plan that went through a preview, where the user can leave out a file or a single edit. */
export async function summaryOfApplied(project: Project, plan: Plan): Promise<Summary> {
  const isLeftOut = ({ path, before, after }: FileChange): boolean => {
    const text = project.textOf(path);
    return text !== after && (text === before || wordsOf(text) !== wordsOf(after));
  };
  const leftOut = plan.changes.filter(isLeftOut);
  if (leftOut.length === 0) return summaryOf(project, plan);
  const names = (changes: FileChange[]): string => listed(changes.map(({ path }) => path));
  const absent = leftOut.filter(({ before, path }) => before === undefined && !project.textOf(path));
  const stale = leftOut.filter((it) => !absent.includes(it));
  const message = sentences([
    absent.length > 0 && `Missing: ${names(absent)}, which the migrated code imports`,
    stale.length > 0 && `Not migrated, or only in part: ${names(stale)}`,
    `The project may not compile or start until you run "${MIGRATE_PACKAGE}" again`,
  ]);
  return { state: 'missing', message, hasPlaces: true, installs: [] };
}

/** For the migration of one file, which leaves the rest of the plan undone. */
export function summaryOfFile({ changes }: Plan, path: string): Summary {
  const rest = changes.filter((it) => it.path !== path).sort((a, b) => a.kind.localeCompare(b.kind));
  if (rest.length === 0) return plainSummary('done', `Migrated ${path} to MCP SDK v2`);
  const names = listed(rest.map((it) => it.path));
  return plainSummary('missing', `${names} must change too: run "${MIGRATE_PACKAGE}". Only ${path} was migrated`);
}
