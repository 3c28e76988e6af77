import { setTimeout as sleep } from 'node:timers/promises';
import { type HostedServer, INITIALIZE } from './messages.js';
import { type Place, routesIn } from './routes/source-routes.js';
import { ServerFailure, type ServerProcess } from './server-process.js';
import { post } from './wire.js';

/** How long an entry that is busy may take to connect a server, before other ways to get one are tried. */
const GRACE_MS = 5000;

export interface RouteOptions {
  /** The paths at which an HTTP server serves MCP. Default: those that its source shows to reach a transport. */
  routes?: string[];
  /** Sent with each request to those paths. */
  headers?: Record<string, string>;
}

/** One of the entry's own HTTP routes. */
export interface Route extends Place {
  /** Which of the entry's listeners has it. */
  listener: number;
}

export interface Found {
  servers: HostedServer[];
  /** The routes that built a server when they were asked. */
  routes: Route[];
}

export function urlOf(host: ServerProcess, { listener, path }: Route): string {
  return `http://127.0.0.1:${host.state.ports[listener]}${path}`;
}

/** The places that the user named, or else those that the source shows to serve MCP. No other may be called. */
export function candidateRoutes(host: ServerProcess, options: RouteOptions): Route[] {
  const { output, launch, state } = host;
  const urls = `${output.stdout}\n${output.stderr}`.matchAll(/http:\/\/[^\s/]+((?:\/[\w-]+)*\/(?:mcp|sse))\b/g);
  const printed = [...urls].map((match) => match[1] ?? '');
  const named =
    options.routes && [false, true].flatMap((isSse) => options.routes?.map((path) => ({ path, isSse })) ?? []);
  const places = named ?? routesIn(launch.program(), launch.env, printed, state.ports.length);
  return state.ports.flatMap((_port, listener) => places.map((place) => ({ ...place, listener })));
}

/** Opens as a client would, so that the app builds its server. A route that does so never answers. */
async function knock(host: ServerProcess, route: Route, options: RouteOptions, signal: AbortSignal): Promise<number> {
  const endpoint = { url: urlOf(host, route), headers: options.headers };
  if (!route.isSse) return (await post(endpoint, INITIALIZE, '2025', signal)).status;
  const headers = { accept: 'text/event-stream', ...options.headers };
  const response = await fetch(endpoint.url, { headers, signal, redirect: 'manual' }).catch(() => undefined);
  return response?.status ?? 0;
}

class Search {
  readonly routes: Route[] = [];
  readonly refusals: string[] = [];
  readonly finished = new AbortController();
  private knockedListeners = 0;

  constructor(
    private readonly host: ServerProcess,
    private readonly options: RouteOptions,
  ) {}

  /** Returns once there is a server, or it is clear that there will be none. */
  async run(): Promise<void> {
    const { host } = this;
    const { state } = host;
    const hasNews = (): boolean => state.captured > 0 || state.isIdle || state.ports.length > this.knockedListeners;
    await host.until(() => hasNews() || state.isLoaded);
    let hasTriedExports = false;
    while (state.captured === 0) {
      const mayWaitLong = hasTriedExports && state.ports.length === 0;
      await host.until(hasNews, mayWaitLong ? undefined : GRACE_MS);
      if (state.captured > 0) break;
      if (state.ports.length > this.knockedListeners) {
        await this.knockAll();
        continue;
      }
      if (!hasTriedExports) this.refusals.push(...(await host.run('adopt')));
      if (state.isIdle || state.ports.length > 0) return;
      hasTriedExports = true;
    }
    // Tools may be registered after the connection, and further servers started.
    await host.until(() => state.isLoaded || state.isIdle, GRACE_MS / 2);
    await host.until(() => state.isIdle, state.ports.length > 0 ? 100 : 1000);
  }

  private async knockAll(): Promise<void> {
    const { host, options } = this;
    // A server that listens first and then connects needs no knock, and one that prints its URL needs a moment.
    await sleep(50);
    const routes = candidateRoutes(host, options).filter(({ listener }) => listener >= this.knockedListeners);
    this.knockedListeners = host.state.ports.length;
    for (const route of routes) {
      const before = host.state.captured;
      if (options.routes ? this.routes.some(({ path }) => path === route.path) : before > 0) continue;
      const hasBuilt = (): boolean => host.state.captured > before;
      const status = await Promise.race([knock(host, route, options, this.finished.signal), host.until(hasBuilt)]);
      if (status === 200) await host.until(hasBuilt, 200);
      if (hasBuilt()) this.routes.push(route);
      else if (status !== 404) this.refusals.push(`${route.isSse ? 'GET' : 'POST'} ${route.path} got HTTP ${status}`);
    }
  }
}

/** Gets hold of the entry's servers, and hosts them on `port`. */
export async function findServers(host: ServerProcess, options: RouteOptions, port = 0): Promise<Found> {
  const search = new Search(host, options);
  try {
    await host.during('starting', search.run());
    if (host.state.captured > 0) {
      return { servers: await host.during('starting', host.run('host', port)), routes: search.routes };
    }
  } catch (error) {
    // An entry that has loaded and just keeps running is not stuck: it is no server.
    if (
      !(error instanceof ServerFailure && error.reason === 'late' && host.state.isLoaded && host.state.captured === 0)
    )
      throw error;
    search.refusals.push(`It ${error.message}`);
  } finally {
    host.group.ended.then(() => search.finished.abort());
  }
  const routes = host.state.ports.length > 0 ? candidateRoutes(host, options) : undefined;
  const why = routes?.length
    ? 'no route built a server'
    : 'its source does not show which route serves MCP, so none was called';
  const advice = routes
    ? `It listens, but ${why}. Name the path with --route and any token with --header, or name a file that exports a server factory. The SDK must not be bundled in`
    : 'It neither connects nor exports one. Name another entry';
  const message = ['offers no MCP server', ...search.refusals, advice].join('. ');
  throw new ServerFailure(message, host.output.stderr, 'not-found', routes);
}
