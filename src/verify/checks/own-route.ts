// Here the entry serves as it always does, so that a fault in its own serving code shows.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { type Route, urlOf } from '../../runtime/find-servers.js';
import { type Call, type Errand, INITIALIZE } from '../../runtime/messages.js';
import type { ServerProcess } from '../../runtime/server-process.js';
import { type Endpoint, type Era, replyIn, requestFor } from '../../runtime/wire.js';
import { objectOr } from '../json.js';
import type { Side } from '../side.js';
import { type Reception, receptionOf } from './probes.js';
import { faultOf, rawTrials, type Trial } from './trials.js';
import { newClient } from './wire.js';

/** A shared server may send one client's answer to another, so silence here is an outcome and not a hang. */
const PATIENCE_MS = 10_000;

function subjectOf({ path, listener }: Route): string {
  return listener === 0 ? `route ${path}` : `route ${path} of listener ${listener + 1}`;
}

/** One of the project's own routes, on a side that serves as it always does. */
export interface OpenRoute extends Endpoint {
  subject: string;
  isSse: boolean;
  host: ServerProcess;
  patienceMs: number;
}

export function limitOf({ patienceMs }: OpenRoute): AbortSignal {
  return AbortSignal.timeout(patienceMs);
}

/** Opens a session as a 2025 client does. */
export async function connect(client: Client, { url, headers, isSse, patienceMs }: OpenRoute): Promise<void> {
  const Transport = isSse ? SSEClientTransport : StreamableHTTPClientTransport;
  const transport = new Transport(new URL(url), { requestInit: { headers, redirect: 'manual' } });
  const late = sleep(patienceMs, undefined, { ref: false }).then(() => Promise.reject(new Error('no answer')));
  await Promise.race([client.connect(transport), late]);
}

export async function callWith(client: Client, call: Call, { patienceMs }: OpenRoute): Promise<Reception> {
  return receptionOf({ result: objectOr(await client.request(call as { method: 'ping' }, { timeout: patienceMs })) });
}

async function clientTrials(route: OpenRoute, known: Call): Promise<Trial[]> {
  const clients = [newClient(), newClient()] as const;
  const call = (client: Client): Promise<Reception> => callWith(client, known, route);
  const callAsCaller = async (client: Client): Promise<void> => {
    if (!('knowsCaller' in (await call(client)))) throw new Error('missing');
  };
  const join = (client: Client): Promise<unknown> => connect(client, route).then(() => call(client));
  const trial = async (name: string, work: () => Promise<unknown>, isSound: boolean): Promise<Trial> => ({
    subject: route.subject,
    name: route.isSse ? `${name} over SSE` : name,
    request: known,
    fault: await faultOf(work),
    isSound,
  });
  try {
    const first = await trial('a client', () => join(clients[0]), false);
    if (first.fault) return [first];
    const caller = await trial('authInfo, as the handler receives it', () => callAsCaller(clients[0]), false);
    const second = await trial('a second client', () => join(clients[1]), true);
    if (second.fault) return [first, caller, second];
    return [first, caller, second, await trial('two clients at once', () => Promise.all(clients.map(call)), true)];
  } finally {
    await Promise.all(clients.map((client) => client.close()));
  }
}

/** Two requests and two clients through a route, and requests of the 2026 era. */
export async function routeTrials(route: OpenRoute, known: Call): Promise<Trial[]> {
  if (route.isSse) return clientTrials(route, known);
  const inEra = (era: Era): Promise<Trial[]> => rawTrials(route.subject, route, known, era, () => limitOf(route));
  const raw = await inEra('2025');
  const clients = await clientTrials(route, known);
  const modern = await inEra('2026');
  const [again] = modern[0]?.fault || raw[0]?.fault ? [] : await inEra('2025');
  const mixed = again ? [{ ...again, name: 'a 2025 request after a 2026 one', isSound: true }] : [];
  return [...raw, ...clients, ...modern, ...mixed];
}

/** Starts a side as it is, and does `work` on its routes. `exitCode` tells of a server that did not live through it. */
export async function withOwnRoutes<Result>(
  side: Side,
  routes: Route[],
  work: (routes: OpenRoute[]) => Promise<Result>,
): Promise<{ result: Result; exitCode: number | null }> {
  side.step('Calling its own routes');
  const host = side.startAsItIs();
  const { state } = host;
  const listeners = Math.max(...routes.map(({ listener }) => listener + 1));
  await side.blame(
    host.during(
      'starting to listen',
      host.until(() => state.ports.length > 0),
    ),
  );
  await host.until(() => state.isLoaded && state.ports.length >= listeners, 2000);
  const common = { host, headers: side.settings.headers, patienceMs: Math.min(PATIENCE_MS, side.settings.timeoutMs) };
  const result = await work(
    routes.map((it) => ({ ...common, subject: subjectOf(it), isSse: it.isSse, url: urlOf(host, it) })),
  );
  const { exitCode } = host.group.child;
  await host.stop();
  return { result: side.withoutRoot(result), exitCode };
}

/** Has the recorders run `errand` for as long as `work` takes. A server that has ended fails the work itself. */
export async function withErrand<Result>(
  { host }: OpenRoute,
  errand: Errand,
  work: () => Promise<Result>,
): Promise<Result> {
  const set = (it?: Errand): Promise<void> => host.during('answering', host.run('setErrand', it)).catch(() => {});
  await set(errand);
  return work().finally(() => set());
}

/** The first request on stdio fixes the era, so each era gets a process of its own. */
export async function stdioTrial(side: Side, era: Era): Promise<Trial> {
  side.step(`Calling its own stdio in the ${era} era`);
  const host = side.startAsItIs();
  const request = era === '2026' ? { method: 'server/discover' } : INITIALIZE;
  const message = requestFor(request, era);
  const { stdin, stdout } = host.group.child;
  const answered = new Promise<string | undefined>((resolve) => {
    createInterface({ input: stdout as NodeJS.ReadableStream }).on('line', (line) => {
      const reply = replyIn(line, message.id);
      if (reply) resolve(reply.error && `error ${reply.error.code}: ${reply.error.message}`);
    });
  });
  stdin?.write(`${JSON.stringify(message)}\n`);
  const fault = await host.during(`answering ${request.method}`, answered).catch((error: Error) => error.message);
  await host.stop();
  return { subject: 'stdio', name: `a ${era} request`, request, fault, isSound: era === '2025' };
}
