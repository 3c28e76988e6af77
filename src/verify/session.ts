import type { Route } from '../runtime/find-servers.js';
import type { Call, HostedServer, Reply } from '../runtime/messages.js';
import type { ServerProcess } from '../runtime/server-process.js';
import { type Exchange, post } from '../runtime/wire.js';
import { SCOPE } from '../sdk/packages.js';
import { readSurface, type Surface } from './checks/read-surface.js';
import type { Side } from './side.js';

/** One server of a side that is running. */
export interface LiveServer extends HostedServer {
  /** For a server with the SDK bundled in, the one that its package declares. */
  sdk: 1 | 2;
  isBundled: boolean;
  surface: Surface;
  /** The answer to a `tools/list` that was the first thing the server heard. */
  coldList: Exchange;
  ask(doing: string, calls: Call[]): Promise<Reply[]>;
  /** Waits for work on this server, within the time limit. */
  during<Result>(doing: string, work: Promise<Result>): Promise<Result>;
}

export interface Session {
  side: Side;
  host: ServerProcess;
  servers: LiveServer[];
  routes: Route[];
}

/** Starts a side, and reads what each of its servers offers. */
export async function openSession(side: Side): Promise<Session> {
  const { host, routes, servers: hosted } = await side.open();
  const during: LiveServer['during'] = (doing, work) => side.blame(host.during(doing, work));
  const servers: LiveServer[] = [];
  for (const [index, server] of hosted.entries()) {
    const ask: LiveServer['ask'] = (doing, calls) => side.ask(host, index, doing, calls);
    const coldList = await during(
      'answering tools/list',
      post(server, { method: 'tools/list' }, '2025', side.settings.signal),
    );
    const sdk = server.sdk ?? (side.entries.owner.declarer(`${SCOPE}/server`) ? 2 : 1);
    servers.push({ ...server, sdk, isBundled: !server.sdk, coldList, surface: await readSurface(ask), ask, during });
  }
  return { side, host, servers, routes };
}
