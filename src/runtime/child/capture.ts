import type { McpServerFactory, Transport } from '@modelcontextprotocol/server';
import type { Serving } from '../messages.js';
import { Connection } from './connection.js';
import { type LowLevelServer, type SdkExports, wrapMethod } from './sdk-shapes.js';

export interface Captured {
  server: LowLevelServer;
  connection: Connection;
  /** Unknown if the SDK is bundled in. */
  sdk?: 1 | 2;
  /** The project's copy of the SDK, from which `server` came. */
  module: SdkExports;
  serving: Serving;
  /** The arguments of each call of `setRequestHandler` on `server`. */
  handlers: unknown[][];
  /** What built `server`, if that is known. */
  factory?: McpServerFactory;
}

type Origin = Pick<Captured, 'serving' | 'factory'>;

/** Takes each server at the moment that it is connected, so that the entry's own transport never starts. */
export class Capture {
  readonly servers: Captured[] = [];
  /** The factories given to `createMcpHandler`, which a request has yet to call. */
  readonly httpFactories: McpServerFactory[] = [];
  /** Once closed, servers connect as they usually do. */
  isOpen = true;
  private readonly classes: NonNullable<SdkExports['Server']>[] = [];
  private readonly origins = new WeakMap<LowLevelServer, Origin>();
  private readonly handlers = new WeakMap<LowLevelServer, unknown[][]>();

  constructor(private readonly onCaptured: () => void) {}

  install(module: SdkExports, sdk: 1 | 2): SdkExports {
    const { Server, createMcpHandler, serveStdio } = module;
    if (Server) this.classes.push(Server);
    wrapMethod<LowLevelServer>(Server?.prototype, 'setRequestHandler', (server, args, real) => {
      this.handlersOf(server).push(args);
      return real(...args);
    });
    wrapMethod<LowLevelServer>(Server?.prototype, 'connect', async (server, [transport], connect) => {
      const kind = (transport as Transport).constructor.name;
      if (this.servers.some((captured) => captured.server === server)) return;
      // An in-memory pair links the server to a client inside the project, which is waiting for it.
      if (!this.isOpen || kind.includes('InMemory')) return connect(transport);
      const connection = new Connection();
      const origin = this.origins.get(server) ?? { serving: kind.includes('Stdio') ? 'stdio' : 'http' };
      // A route usually closes its server when the request ends.
      server.close = async () => {};
      this.servers.push({ server, connection, sdk, module, handlers: this.handlersOf(server), ...origin });
      await connect(connection.transport);
      return this.onCaptured();
    });
    if (serveStdio) return { serveStdio: (factory) => this.serveStdio(factory as McpServerFactory) };
    if (!createMcpHandler) return {};
    return {
      createMcpHandler: (factory, options) => {
        this.httpFactories.push(factory);
        return createMcpHandler(async (context) => {
          const product = await factory(context);
          const server = this.serverIn(product);
          // The caller whom the route let in stays the caller, as it does for a server that is built in the route.
          const sameCaller: McpServerFactory = (next) => factory({ authInfo: context.authInfo, ...next });
          if (server) this.origins.set(server, { serving: 'http', factory: sameCaller });
          return product;
        }, options);
      },
    };
  }

  /** The low-level server that `value` is or holds as `server`, as an `McpServer` does. */
  serverIn(value: unknown, depth = 2): LowLevelServer | undefined {
    if (this.classes.some((Server) => value instanceof Server)) return value as LowLevelServer;
    if (depth === 0 || typeof value !== 'object' || value === null) return undefined;
    return this.serverIn(Reflect.get(value, 'server'), depth - 1);
  }

  /** Captures a server that nothing has connected. Returns whether `product` held one. */
  async adopt(product: unknown, origin: Origin): Promise<boolean> {
    const server = this.serverIn(product);
    if (!server) return false;
    this.origins.set(server, origin);
    await server.connect(new Connection().transport);
    return true;
  }

  get hasSeenSdk(): boolean {
    return this.classes.length > 0;
  }

  private serveStdio(factory: McpServerFactory): { close(): Promise<void> } {
    // The real one calls the factory at the first request, so after the rest of the entry has run.
    setImmediate(async () => this.adopt(await factory({ era: 'legacy' }), { serving: 'serveStdio', factory }));
    return { close: async () => {} };
  }

  private handlersOf(server: LowLevelServer): unknown[][] {
    const handlers = this.handlers.get(server) ?? [];
    this.handlers.set(server, handlers);
    return handlers;
  }
}
