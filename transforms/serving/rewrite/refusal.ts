import type { ts } from 'ts-morph';
import { sourceOf } from '../../../src/syntax/source.js';

const BY_HAND = 'Build the server in a function, and pass that to `createMcpHandler` or `serveStdio`.';
const BESIDE =
  'Keep the session route for 2025 clients, and put a handler for 2026-07-28 beside it, as docs/stateless.md of the mcp-migrate package shows.';
const EVERY_REQUEST = 'Make the check for every request, above the branch on the session, and run again.';
const HANDLE =
  'Let a tool hand out an id that later calls pass as an argument, or key the state by the caller in `ctx.http.authInfo`. Both also work for 2025 clients.';

/** The id of each cause, as the JSON gives it, with the advice that fits unless a refusal has its own. */
const ADVICE = {
  'session-id': HANDLE,
  'session-state': HANDLE,
  'session-header': EVERY_REQUEST,
  'session-only-check': EVERY_REQUEST,
  'initialize-check': EVERY_REQUEST,
  'version-check': 'Let 2026-07-28 pass this check, or leave the check to the SDK, and run again.',
  'shared-write': 'Pass the value to the function that builds the server, as an argument, and run again.',
  'repeated-effect':
    'Move it out of the code that builds the server, so that it runs once, or undo it in `server.onclose`. Then run again.',
  'changing-offer':
    'Keep the choice outside the server, and let the factory register by it. Still change the running server too: 2025 clients rely on that.',
  'write-before-question':
    'Ask first and write afterwards, and run again. Keep the call that asks: 2025 clients are still served by it.',
  question:
    'Await the question by itself in a tool, prompt or resource handler, with a text that is the same each time, and run again. Keep the call that asks: 2025 clients are still served by it.',
  'client-request':
    'Send it to 2025 clients only: test `server.getNegotiatedProtocolVersion()`. Then serve 2026-07-28 by hand, as docs/stateless.md of the mcp-migrate package shows.',
  notification:
    "Keep this for 2025 clients. For 2026-07-28, serve by hand as docs/stateless.md of the mcp-migrate package shows, and call the handler's `notify` once for each change.",
  'initialize-hook':
    'Do the work at start-up, or in the handlers that need it, and run again. Both also work for 2025 clients.',
  'close-hook':
    'Let `onclose` undo only what the factory did, move the rest to the shutdown of the process, and run again. It will then no longer run when a 2025 client leaves.',
  'transport-use': BESIDE,
  'transport-options': BESIDE,
  'route-shape': BESIDE,
  shutdown: BY_HAND,
  'no-factory': BY_HAND,
  'no-connection': BY_HAND,
  'outside-target': 'Run again with that file included.',
  'does-not-compile': BY_HAND,
  // These only keep sessions for 2025 clients.
  logging: BESIDE,
  'client-info': BESIDE,
  subscriptions: BESIDE,
  'resumable-streams': BESIDE,
};

export type Cause = keyof typeof ADVICE;

/** Why a place cannot be shown to survive a rewrite. Thrown, so that the rewrite is given up as a whole. */
export class Refusal extends Error {
  constructor(
    readonly at: ts.Node,
    override readonly cause: Cause,
    message: string,
    readonly advice = ADVICE[cause],
    /** Other places that stand in the way as well. */
    readonly others: Refusal[] = [],
  ) {
    super(message);
  }
}

export function refuseFor([first, ...others]: Refusal[]): void {
  if (first) throw new Refusal(first.at, first.cause, first.message, first.advice, others);
}

/** What `work` gives, or the refusal that it throws. */
export function attempt<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** Everything that an attempt was refused for. */
export function refusalsIn(outcome: unknown): Refusal[] {
  return outcome instanceof Refusal ? [outcome, ...outcome.others] : [];
}

const MAX_OTHER_PLACES = 8;

/** Each cause once, at its first place, with a note of the others. */
export function oncePerCause(refusals: Refusal[]): Refusal[] {
  const places = refusals.filter((it, index) => refusals.findIndex(({ at }) => at === it.at) === index);
  return [...new Set(places.map(({ message }) => message))].map((message) => {
    const [first, ...others] = places.filter((it) => it.message === message) as [Refusal, ...Refusal[]];
    const listed = others
      .slice(0, MAX_OTHER_PLACES)
      .map(
        ({ at }) => `\`${at.getText().split(/\r?\n/)[0]?.slice(0, 50).replaceAll('`', "'")}\` in ${sourceOf(at).path}`,
      );
    const more = others.length > listed.length ? `, and ${others.length - listed.length} more` : '';
    const note = others.length > 0 ? ` The same goes for ${[...new Set(listed)].join(', ')}${more}.` : '';
    return new Refusal(first.at, first.cause, message, first.advice + note);
  });
}
