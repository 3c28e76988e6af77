// Who is served without the right credentials.
import { randomUUID } from 'node:crypto';
import { type Call, INITIALIZE } from '../../runtime/messages.js';
import type { Program } from '../../runtime/program.js';
import { type Era, post } from '../../runtime/wire.js';
import type { Findings } from '../result.js';
import { callWith, connect, limitOf, type OpenRoute, withErrand } from './own-route.js';
import { receptionOf } from './probes.js';
import { faultOf, type Trial } from './trials.js';
import { newClient } from './wire.js';

export const SERVED = 'served';

const ERAS: Era[] = ['2025', '2026'];
export const REFUSAL = /\b40[13]\b/;
const LIST = { method: 'tools/list' };
const BORROWED = "another caller's session";
const SLOW_BODY_MS = 150;

type Headers = Record<string, string>;

interface Caller {
  name: string;
  headers: Headers;
}

/** One request of one caller. */
export interface Attempt {
  subject: string;
  caller: string;
  way: string;
  request: Call;
  /** `SERVED`, or how it was turned away. */
  answer: string;
}

function withKey(headers: Headers, key: string): Headers {
  const replaced = (value: string): string => value.replace(/(^|[ =])[^ =;]+=*$/, `$1${key}`);
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, replaced(value)]));
}

function callersBeside(given: Headers = {}): Caller[] {
  const names = Object.keys(given);
  const usual = { authorization: 'Bearer key', 'x-api-key': 'key' };
  const byHeader = names.flatMap((name) => {
    const { [name]: value = '', ...rest } = given;
    return [
      { name: `no ${name} header`, headers: rest },
      { name: `a wrong ${name} header`, headers: { ...rest, ...withKey({ [name]: value }, 'made-up') } },
    ];
  });
  return [
    { name: 'no credentials', headers: {} },
    { name: 'wrong credentials', headers: withKey(names.length > 0 ? given : usual, 'made-up') },
    ...(names.length > 1 ? byHeader : []),
  ];
}

async function answerTo(route: OpenRoute, call: Call, era: Era): Promise<string> {
  const request = era === '2026' && call.method === 'ping' ? { method: 'server/discover' } : call;
  const { status, reply } = await post(route, request, era, limitOf(route));
  if (status !== 200 || !reply) return status === 0 ? 'no answer' : `HTTP ${status}`;
  const reachedHandler = request.method !== 'tools/call' || 'received' in receptionOf(reply);
  return reply.result && reachedHandler ? SERVED : 'an error';
}

async function answerInSession(route: OpenRoute, request: Call): Promise<string> {
  const client = newClient();
  const fault = await faultOf(async () => {
    await connect(client, route).catch((error) =>
      Promise.reject(new Error(`${error.status ?? error.code} ${error.message}`)),
    );
    const reception = await callWith(client, request, route);
    if (request.method === 'tools/call' && 'rejection' in reception) throw new Error(reception.rejection);
  });
  await client.close();
  return fault === undefined ? SERVED : `refused ${REFUSAL.exec(fault) ?? ''}`.trim();
}

/** Tries each way in, as each caller who lacks the credentials that the user gave. */
export async function attemptsOn(route: OpenRoute, known: Call = LIST): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  const opened = route.isSse ? undefined : await post(route, INITIALIZE, '2025', limitOf(route));
  const sessions: [string, string | undefined][] = [
    ['no session', undefined],
    ['a made-up session id', randomUUID()],
  ];
  if (opened?.sessionId) sessions.push([BORROWED, opened.sessionId]);
  for (const { name: caller, headers } of callersBeside(route.headers)) {
    // A key may also be in the query of a route that the user named.
    const stranger = { ...route, headers, url: route.url.replace(/\?.*/, '') };
    for (const request of known.method === 'tools/call' ? [known, LIST] : [known]) {
      const note = (way: string, answer: string): number =>
        attempts.push({ subject: route.subject, caller, way, request, answer });
      note(route.isSse ? 'a session over SSE' : 'a session of its own', await answerInSession(stranger, request));
      for (const [session, id] of route.isSse ? [] : sessions) {
        const endpoint = { ...stranger, headers: { ...headers, ...(id && { 'mcp-session-id': id }) } };
        for (const era of ERAS) note(`${session}, in the ${era} era`, await answerTo(endpoint, request, era));
      }
    }
  }
  return attempts;
}

/**
 * A caller whom the original served in one way may now be served in others. One whom it served in none may not.
 * `isWorking` says that the original serves a caller who has the credentials.
 */
export function compareAttempts(before: Attempt[], after: Attempt[], isWorking: boolean, findings: Findings): void {
  const isBorrowed = ({ way }: Attempt): boolean => way.startsWith(BORROWED);
  const alike = (attempts: Attempt[], { subject, caller, request }: Attempt): Attempt[] => {
    const same = attempts.filter((it) => it.caller === caller && it.request.method === request.method);
    // A route that is new is held to the others.
    return same.some((it) => it.subject === subject) ? same.filter((it) => it.subject === subject) : same;
  };
  const isRefusal = ({ answer }: Attempt): boolean => REFUSAL.test(answer);
  const servesOwn = (it: Attempt): boolean => it.answer === SERVED && !isBorrowed(it);
  for (const attempt of after) {
    const { subject, caller, way, request, answer } = attempt;
    const was = alike(before, attempt);
    const counterpart = was.find((it) => it.way === way) ?? was.find(isRefusal) ?? was[0];
    const wasServed = was.some((it) => servesOwn(it) || (it.answer === SERVED && isBorrowed(attempt)));
    const hasOpened = answer === SERVED && !wasServed && (isWorking || was.some(isRefusal));
    const hasClosed =
      isRefusal(attempt) && !!counterpart && servesOwn(counterpart) && !alike(after, attempt).some(servesOwn);
    if (!counterpart || (!hasOpened && !hasClosed)) continue;
    findings.differ({
      subject,
      field: `a caller with ${caller} and ${way}`,
      before: counterpart.answer,
      after: answer,
      request,
    });
  }
  findings.skipped = 'the original serves nobody, and refuses nobody for their credentials';
  if (before.some(servesOwn) || before.some(isRefusal) || isWorking) {
    const state = before.every((it) => !servesOwn(it)) ? 'are refused on both sides' : 'fare the same on both sides';
    findings.passed = `callers with no credentials, wrong ones or a made-up session id ${state}`;
  }
}

/** The headers in which a program may take a key from its caller. */
export function keyHeadersOf(program: Program): Headers {
  const names = program.texts.flatMap(
    (text) => text.match(/(?<=['"])x-[\w-]*(key|token|auth|secret)[\w-]*(?=['"])/gi) ?? [],
  );
  const readsAuthorization = program.texts.some((text) => /authorization/i.test(text));
  return {
    ...Object.fromEntries(names.map((name) => [name.toLowerCase(), 'key'])),
    ...(readsAuthorization && { authorization: 'Bearer key' }),
  };
}

/** Where a route takes any key and builds a server around it, callers who overlap must not get one another's. */
export async function ownKeyTrials(route: OpenRoute, known: Call, keyHeaders: Headers): Promise<Trial[]> {
  if (route.isSse || known.method !== 'tools/call' || Object.keys(keyHeaders).length === 0) return [];
  const keys = ['first', 'second', 'third'].map((name) => `made-up-key-of-the-${name}-caller`);
  const getsOtherKey = async (key: string, era: Era): Promise<boolean> => {
    const headers = { ...withKey(keyHeaders, key), ...route.headers };
    const { reply } = await post({ ...route, headers, pauseMs: SLOW_BODY_MS }, known, era, limitOf(route));
    const { found = [] } = { found: undefined, ...receptionOf(reply) };
    return found.length > 0 && !found.includes(key);
  };
  const crossed = await withErrand(route, { lookFor: keys }, async () => {
    const results: boolean[] = [];
    for (const era of ERAS) results.push(...(await Promise.all(keys.map((key) => getsOtherKey(key, era)))));
    return results.includes(true);
  });
  const fault = crossed ? "a handler has another caller's key, and not its own" : undefined;
  return [{ subject: route.subject, name: 'overlapping callers with different keys', request: known, fault }];
}
