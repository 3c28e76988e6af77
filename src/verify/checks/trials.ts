// A trial is one thing that a client does. What worked on the original must work after the migration.
import type { Call } from '../../runtime/messages.js';
import { type Endpoint, type Era, type Exchange, post } from '../../runtime/wire.js';
import type { Findings } from '../result.js';
import { receptionOf } from './probes.js';

const OVERLAPPING = 8;

export interface Trial {
  subject: string;
  name: string;
  request: Call;
  /** What went wrong, if anything did. */
  fault?: string;
  /** It must work even if it did not on the original. */
  isRequired?: boolean;
  /** A sound server passes it. Others, such as a request with no session, a server may rightly refuse. */
  isSound?: boolean;
}

export function faultIn({ status, reply, hasSession, text }: Exchange, { method }: Call): string | undefined {
  if (status === 0) return text;
  if (status !== 200 || !reply) return `HTTP ${status}: ${text.replace(/<[^>]*>|\s+/g, ' ').trim()}`;
  if (hasSession) return 'an answer with Mcp-Session-Id';
  if (reply.error) return `error ${reply.error.code}: ${reply.error.message}`;
  const reception = receptionOf(reply);
  return method === 'tools/call' && 'rejection' in reception ? reception.rejection : undefined;
}

/** Two raw requests in turn, then several at once, all with no handshake. `known` is a call that the server accepts. */
export async function rawTrials(
  subject: string,
  endpoint: Endpoint,
  known: Call,
  era: Era,
  limit: () => AbortSignal,
): Promise<Trial[]> {
  // `ping` is gone in 2026.
  const request = era === '2026' && known.method === 'ping' ? { method: 'server/discover' } : known;
  const send = async (): Promise<string | undefined> => faultIn(await post(endpoint, request, era, limit()), request);
  const first = { subject, name: `a ${era} request with no handshake`, request, fault: await send() };
  if (first.fault) return [first];
  const second = await send();
  const together = await Promise.all(Array.from({ length: OVERLAPPING }, send));
  return [
    first,
    { subject, name: `a second ${era} request`, request, fault: second, isSound: true },
    { subject, name: `overlapping ${era} requests`, request, fault: together.find(Boolean), isSound: true },
  ];
}

export async function faultOf(work: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    return (error as Error).message.replace(/<[^>]*>|\s+/g, ' ');
  }
}

/** With no `before`, every trial that a sound server passes is required. */
export function compareTrials(before: Trial[] | undefined, after: Trial[], findings: Findings): void {
  for (const { subject, name, request, fault, isRequired, isSound } of after) {
    const original = before?.find((it) => it.subject === subject && it.name === name);
    if (!fault) continue;
    if (isRequired || (original ? !original.fault : isSound)) {
      findings.differ({ subject, field: name, before: original && (original.fault ?? 'works'), after: fault, request });
    } else if (isSound) {
      findings.notChecked.add(`${name} (${subject}), which fails on the original too: ${original?.fault}`);
    }
  }
}
