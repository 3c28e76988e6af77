import { isUsageError } from '../plan/usage-error.js';
import { checkTests } from './checks/tests.js';
import { CheckFailure } from './failure.js';
import { Findings } from './result.js';
import type { ServerChecks } from './run-checks.js';
import type { Side } from './side.js';

const NOTHING_LISTED =
  'The server lists no tool, prompt or resource, so nothing was checked. If it needs arguments or settings to list them, give them after -- or with --env-file. If it never lists any, check it with --calls or --test';

export interface Trying {
  original?: Side;
  migrated: Side;
  servers: ServerChecks;
  /** It runs beside the other checks. */
  types?: { findings: Findings; done: Promise<void> };
  /** Whether the user named the file that starts the server. */
  isEntryNamed: boolean;
}

function toFailure(error: unknown): CheckFailure {
  if (error instanceof CheckFailure) return error;
  if (isUsageError(error)) return new CheckFailure(error.message);
  throw error;
}

/** Runs every check that applies. Without a server that lists something, only real calls or tests can give a verdict. */
export async function judgeSides(
  trying: Trying,
): Promise<{ findings: Findings[]; failure?: CheckFailure; hasServer: boolean }> {
  const { original, migrated, servers, types, isEntryNamed } = trying;
  const { test } = migrated.settings;
  const stopped = (migrated.entry && (await servers.run().catch(toFailure))) || undefined;
  // A library may have code for servers, and start none.
  const isLibrary = !!test && !isEntryNamed && stopped?.exitCode === 2 && stopped.isNotFound && !stopped.routes;
  const hasServer = migrated.entry !== undefined && !isLibrary;
  const failures = [hasServer ? stopped : undefined];
  // New type errors often explain why the migrated side crashed, so only an original that fails ends the wait.
  if (stopped?.exitCode !== 2 || test) failures.push((await types?.done.catch(toFailure)) || undefined);
  const findings = [...(types ? [types.findings] : []), ...(hasServer ? servers.findings.values() : [])];
  const hasSeenNothing = !hasServer || (servers.isBlank && !servers.findings.get('calls')?.passed);
  if (test) {
    const tests = new Findings('tests');
    findings.push(tests);
    const checked = checkTests(original, migrated, test, { findings: tests, isOnlyCheck: hasSeenNothing });
    failures.push((await checked.catch(toFailure)) || undefined);
  } else if (hasSeenNothing) {
    failures.push(new CheckFailure(NOTHING_LISTED));
  }
  return { findings, failure: failures.find(Boolean), hasServer };
}
