// Here the entry serves as it always does, so that a fault in its own serving code shows.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { candidateRoutes, type Route, urlOf } from '../../runtime/find-servers.js';
import { type Call, INITIALIZE } from '../../runtime/messages.js';
import type { ServerProcess } from '../../runtime/server-process.js';
import { type Endpoint, type Era, post, replyIn, requestFor } from '../../runtime/wire.js';
import { objectOr } from '../json.js';
import type { Session } from '../session.js';
import type { Side } from '../side.js';
import { outcomeOf } from './probes.js';
import { faultOf, rawTrials, type Trial } from './trials.js';
import { newClient } from './wire.js';

/** A shared server may send one client's answer to another, so silence here is an outcome and not a hang. */
const PATIENCE_MS = 10_000;

export const NO_CREDENTIALS = 'refusing a request with no credentials';

function subjectOf({ path, listener }: Route): string {
  return listener === 0 ? `route ${path}` : `route ${path} of listener ${listener + 1}`;
}

/** The routes that built a server, and an SSE route beside them. If none had to, every place that might serve. */
export function routesToTry({ host, routes, side }: Session): Route[] {
  const isLikely = ({ path, isSse }: Route): boolean => (isSse ? path.endsWith('/sse') : routes.length === 0);
  const others = candidateRoutes(host, side.settings).filter(isLikely);
  return [
    ...routes,
    ...others.filter((it) => !routes.some(({ path, isSse }) => it.path === path && it.isSse === isSse)),
  ];
}

async function clientTrials(route: Route, endpoint: Endpoint, known: Call, patienceMs: number): Promise<Trial[]> {
  const clients = [newClient(), newClient()] as const;
  const call = (client: Client): Promise<unknown> =>
    client.request(known as { method: 'ping' }, { timeout: patienceMs });
  const callAsCaller = async (client: Client): Promise<void> => {
    if (!('knowsCaller' in outcomeOf({ result: objectOr(await call(client)) }))) throw new Error('missing');
  };
  const join = async (client: Client): Promise<void> => {
    const Transport = route.isSse ? SSEClientTransport : StreamableHTTPClientTransport;
    const transport = new Transport(new URL(endpoint.url), { requestInit: { headers: endpoint.headers } });
    const late = sleep(patienceMs, undefined, { ref: false }).then(() => Promise.reject(new Error('no answer')));
    await Promise.race([client.connect(transport), late]);
    await call(client);
  };
  const trial = async (name: string, work: () => Promise<unknown>, isSound: boolean): Promise<Trial> => ({
    subject: subjectOf(route),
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

async function routeTrials(host: ServerProcess, route: Route, side: Side, known: Call): Promise<Trial[]> {
  const patienceMs = Math.min(PATIENCE_MS, side.settings.timeoutMs);
  const limit = (): AbortSignal => AbortSignal.timeout(patienceMs);
  const endpoint = { url: urlOf(host, route), headers: side.settings.headers };
  const subject = subjectOf(route);
  if (route.isSse) return clientTrials(route, endpoint, known, patienceMs);
  const raw = await rawTrials(subject, endpoint, known, '2025', limit);
  const clients = await clientTrials(route, endpoint, known, patienceMs);
  const modern = await rawTrials(subject, endpoint, known, '2026', limit);
  const trials = [...raw, ...clients, ...modern];
  if (!modern[0]?.fault && !raw[0]?.fault) {
    const [again] = await rawTrials(subject, endpoint, known, '2025', limit);
    if (again) trials.push({ ...again, name: 'a 2025 request after a 2026 one', isSound: true });
  }
  const { status } = await post({ url: endpoint.url }, INITIALIZE, '2025', limit());
  const fault = status === 401 || status === 403 ? undefined : `HTTP ${status}`;
  return [...trials, { subject, name: NO_CREDENTIALS, request: INITIALIZE, fault }];
}

/** Two requests and two clients through each of the project's own routes, and requests of the 2026 era. */
export async function httpTrials(side: Side, routes: Route[], listeners: number, known: Call): Promise<Trial[]> {
  const host = side.startAsItIs();
  const { state } = host;
  await side.blame(
    host.during(
      'starting to listen',
      host.until(() => state.ports.length > 0),
    ),
  );
  await host.until(() => state.isLoaded && state.ports.length >= listeners, 2000);
  const trials: Trial[] = [];
  for (const route of routes) trials.push(...(await routeTrials(host, route, side, known)));
  const { exitCode } = host.group.child;
  const crash = exitCode === null ? '' : `; the server exited: ${host.output.stderr.match(/^\w*Error.*/m) ?? exitCode}`;
  await host.stop();
  return side.withoutRoot(trials.map((trial) => ({ ...trial, fault: trial.fault && trial.fault + crash })));
}

/** The first request on stdio fixes the era, so each era gets a process of its own. */
export async function stdioTrial(side: Side, era: Era): Promise<Trial> {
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
