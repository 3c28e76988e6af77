// What an audit has to show, by how long a server used to live.
import { contains } from '../../../src/syntax/nodes.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Audit, Problem } from './audit.js';

/** `stdio`: one server for the process, of which there will still be one at a time. */
export type Lifetime = 'process' | 'stdio' | 'session' | 'request';

const START_UP = 'Move it out of the code that builds the server, so that it runs once.';
const SHARED_STATE = 'Move the state out of the code that builds the server, so that all requests share it.';
export const SESSION_STATE =
  'In 2026-07-28, let a tool hand out an id that later calls pass as an argument, or carry the state in `requestState`.';

function refusalFor({ at, kind }: Problem, lifetime: Lifetime): Refusal | undefined {
  if (lifetime === 'request' || (lifetime === 'session' && kind === 'log')) return undefined;
  if (kind !== 'state') {
    const often = lifetime === 'session' ? 'once for each session' : 'once';
    return new Refusal(at, `This runs ${often}, and in a factory it would run again and again`, START_UP);
  }
  if (lifetime === 'session')
    return new Refusal(at, 'This changes state that each session has for itself', SESSION_STATE);
  return lifetime === 'stdio'
    ? undefined
    : new Refusal(at, 'This changes state that a new server would not have', SHARED_STATE);
}

export function objectionsTo(audit: Audit, lifetime: Lifetime): Refusal[] {
  const problems = lifetime === 'request' ? [] : [...audit.problems, ...(lifetime === 'stdio' ? [] : audit.state())];
  const refusals = problems.flatMap((problem) => refusalFor(problem, lifetime) ?? []);
  return refusals.filter(({ at }) => !refusals.some((outer) => outer.at !== at && contains(outer.at, at)));
}
