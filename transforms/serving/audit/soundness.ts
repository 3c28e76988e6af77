// What an audit has to show, by how long a server used to live.
import { ts } from 'ts-morph';
import { accessOn, callOf, contains, isAccess, receiverOf } from '../../../src/syntax/nodes.js';
import { calleeName, isWritten, statementsOf } from '../../../src/syntax/statements.js';
import { guardsAt, type Tracer } from '../../../src/trace/index.js';
import { isInTest } from '../find/connections.js';
import { variableOf } from '../find/variables.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Audit, Problem } from './audit.js';
import { runsOnlyIn, SESSION_HANDLER } from './handlers.js';
import { onlyLogs } from './logs.js';
import { mayRepeat } from './repeatable.js';

/** `stdio`: one server for the process, of which there will still be one at a time. */
export type Lifetime = 'process' | 'stdio' | 'session';

const SHARED_STATE = 'Move the state out of the code that builds the server, so that all requests share it.';

function refusalFor(trace: Tracer, { at, kind }: Problem, lifetime: Lifetime): Refusal | undefined {
  if (lifetime === 'session') {
    if (kind === 'state')
      return runsOnlyIn(trace, at, SESSION_HANDLER)
        ? undefined
        : new Refusal(at, 'session-state', 'This changes state that each session has for itself');
    if (kind === 'log' || mayRepeat(trace, at)) return undefined;
    return new Refusal(at, 'repeated-effect', 'This runs once for each session, and would run for each request');
  }
  if (kind === 'state')
    return new Refusal(at, 'session-state', 'This changes state that a new server would not have', SHARED_STATE);
  // A warning may as well come with the first request, but a line that says "started" may not.
  if (kind === 'log' && [true, false].some((outcome) => guardsAt(at, outcome).length > 0)) return undefined;
  const advice = 'Move it out of the code that builds the server, so that it runs once, and run again.';
  return new Refusal(at, 'repeated-effect', 'This runs once, and in a factory it would run again and again', advice);
}

/** With `mayLog`, the factory may write its log lines each time that it runs. */
export function objectionsTo(audit: Audit, lifetime: Lifetime, mayLog = false): Refusal[] {
  const problems = [...audit.problems, ...(lifetime === 'stdio' ? [] : audit.state())];
  const refusals = problems.flatMap(
    (problem) => ((!mayLog || problem.kind !== 'log') && refusalFor(audit.trace, problem, lifetime)) || [],
  );
  return refusals.filter(({ at }) => !refusals.some((outer) => outer.at !== at && contains(outer.at, at)));
}

/** Whether `call` notes that a warning was given, as in `if (!warned.has(key)) { warned.add(key); log(…); }`. */
function onlyMutesLog(trace: Tracer, call: ts.CallExpression): boolean {
  const branch = ts.findAncestor(call, ts.isIfStatement);
  const references = variableOf(receiverOf(call) ?? call)?.references;
  return (
    !!branch &&
    !branch.elseStatement &&
    !!references?.every((it) => contains(branch, it) || isWritten(it)) &&
    statementsOf(branch.thenStatement).every((it) => it === call.parent || onlyLogs(trace, it))
  );
}

/** The places where a handler changes what its server offers, or keeps state by it. A new server would not know. */
export function lateChanges(audit: Audit): Refusal[] {
  const { trace } = audit;
  const calledOn = (value: ts.Node, method: RegExp): ts.CallExpression[] =>
    trace.uses(value).flatMap((use) => {
      const access = accessOn(use);
      const call = access && callOf(access);
      return call && method.test(calleeName(call)) && !isInTest(call) ? call : [];
    });
  const registrations = audit.servers.flatMap((server) => calledOn(server, /^register(Tool|Prompt|Resource)$/));
  const updates = registrations.flatMap((call) => calledOn(call, /^(enable|disable|update|remove)$/));
  const keyed = audit.servers
    .flatMap((server) => trace.uses(server))
    .filter(
      ({ parent }) =>
        ts.isCallExpression(parent) &&
        isAccess(parent.expression) &&
        /^(set|add)$/.test(calleeName(parent)) &&
        audit.isInHandler(parent) &&
        !onlyMutesLog(trace, parent) &&
        !runsOnlyIn(trace, parent, SESSION_HANDLER),
    );
  const offers = 'This changes what a running server offers, which a new server would not know';
  return [
    ...[...registrations, ...updates]
      .filter((call) => audit.isInHandler(call))
      .map((call) => new Refusal(call.expression, 'changing-offer', offers)),
    ...keyed.map(
      (at) => new Refusal(at, 'session-state', 'This keeps state by the server, and each request would have another'),
    ),
  ];
}
