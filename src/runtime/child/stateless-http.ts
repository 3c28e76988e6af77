import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { legacyStatelessFallback, type McpServerFactory, type Server } from '@modelcontextprotocol/server';
import { type HostedServer, INITIALIZE, type Params } from '../messages.js';
import type { Capture, Captured } from './capture.js';
import { isLocalRequest, listenOnLoopback } from './confine.js';
import type { LowLevelServer } from './sdk-shapes.js';

/** What a `Server` answers by itself. */
const BUILT_IN = ['initialize', 'ping', 'server/discover', 'logging/setLevel'];

function report(error: Error): void {
  console.error(error.message);
}

/**
 * An instance that has served one 2026 request refuses 2025 ones, and it serves one at a time. So each 2026 request
 * gets a new `Server` that has the same handlers.
 */
function replicasOf({ server, connection, module, handlers }: Captured): () => Promise<LowLevelServer> {
  let identity: Params | undefined;
  return async () => {
    identity ??= (await connection.ask(INITIALIZE)).result ?? {};
    const { serverInfo, capabilities, instructions } = identity;
    const replica = new (module.Server as NonNullable<typeof module.Server>)(serverInfo, {
      capabilities,
      instructions,
    });
    for (const args of handlers) if (!BUILT_IN.includes(args[0] as string)) replica.setRequestHandler(...args);
    replica.fallbackRequestHandler = server.fallbackRequestHandler;
    return replica;
  };
}

async function factoryFor(captured: Captured, capture: Capture): Promise<McpServerFactory> {
  const { server, connection, factory } = captured;
  if (factory && capture.serverIn(await factory({ era: 'legacy' })) !== server) return factory;
  const replica = replicasOf(captured);
  return async ({ era }) => (era === 'legacy' ? connection.lease() : await replica()) as unknown as Server;
}

/** Serves the first server at /mcp, and further ones at /mcp/2 and so on. */
export async function hostStatelessly(
  capture: Capture,
  port: number,
  methodsOf: (server: LowLevelServer) => string[],
): Promise<HostedServer[]> {
  capture.isOpen = false;
  const routes = new Map<string, ReturnType<typeof toNodeHandler>>();
  const pathOf = (index: number): string => (index === 0 ? '/mcp' : `/mcp/${index + 1}`);
  for (const [index, captured] of capture.servers.entries()) {
    const factory = await factoryFor(captured, capture);
    const handler = captured.module.createMcpHandler?.(factory, { onerror: report });
    routes.set(pathOf(index), toNodeHandler(handler ?? { fetch: legacyStatelessFallback(factory, report) }));
  }
  const http = createServer((request, response) => {
    if (!isLocalRequest(request, response)) return;
    const route = routes.get(request.url?.split('?')[0] ?? '');
    if (route) route(request, response);
    else response.writeHead(404).end('The server is at /mcp\n');
  });
  listenOnLoopback(http, port);
  await once(http, 'listening');
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  return capture.servers.map(({ server, sdk, serving, factory }, index) => ({
    url: origin + pathOf(index),
    sdk,
    serving,
    hasFactory: !!factory,
    methods: methodsOf(server),
  }));
}
