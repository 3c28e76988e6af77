// What the command and the child process that holds the user's server say to each other.

export type Params = Record<string, unknown>;

export interface Call {
  method: string;
  params?: Params;
}

export interface Reply {
  result?: Params;
  error?: { code: number; message: string };
}

export const INITIALIZE: Call = {
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'mcp-migrate', version: '1' } },
};

export interface HostSettings {
  entry: string;
  /** Whether the entry, or anything that it loads, is TypeScript. */
  typescript: boolean;
  /** A tsconfig.json under which to compile the project whole, before it runs. */
  compileWith?: string;
  /** A JSON file that pairs each stand-in for a built file with the source to load in its place. */
  standIns?: string;
  /** Whether recorders stand in for the real handlers. */
  record: boolean;
  /** Whether to take servers from the entry's transports. If not, the entry serves as it always does. */
  capture: boolean;
}

/** How the entry offers a server. `serveStdio` differs from `stdio` in that it also speaks 2026-07-28. */
export type Serving = 'stdio' | 'serveStdio' | 'http' | 'export';

export interface HostedServer {
  url: string;
  /** Unknown if the SDK is bundled in. Such a server is hosted in the 2025 era only. */
  sdk?: 1 | 2;
  serving: Serving;
  /** Whether it came from a factory given to `createMcpHandler` or `serveStdio`. */
  hasFactory: boolean;
  /** The methods that have a handler, for requests or for notifications. */
  methods: string[];
}

/** What a recorder does in a handler's place, beside recording. */
export type Errand =
  /** It sends this to the client, as part of the call or apart from it. */
  | { send: Call; isRelated: boolean }
  /** It says which of these texts the handler has in the variables around it. */
  | { lookFor: string[] };

export interface Commands {
  /** Takes servers from what the entry exports or gave to `createMcpHandler`. Returns why each candidate failed. */
  adopt(): Promise<string[]>;
  host(port: number): Promise<HostedServer[]>;
  /** Sends the calls in turn over one lasting connection. */
  ask(server: number, calls: Call[]): Promise<Reply[]>;
  useRealHandlers(): Promise<void>;
  /** Holds for each call from now on. */
  setErrand(errand?: Errand): Promise<void>;
}

export type HostEvent =
  | { type: 'listening'; port: number }
  | { type: 'captured' }
  /** The entry's top-level code has run. */
  | { type: 'loaded' }
  /** The entry has nothing left to wait for. */
  | { type: 'idle' }
  | { type: 'done'; id: number; value?: unknown; error?: string };

export interface HostCommand {
  id: number;
  name: keyof Commands;
  args: unknown[];
}

/** What a recorder answers with: this mark, then a `Recording` as JSON. */
export const RECORDING_MARK = 'mcp-migrate recording ';

export interface Recording {
  /** What the handler would have got, leaving out the context. */
  received: unknown;
  /** The handler parses its own arguments, so `received` is just what was sent. */
  raw?: true;
  /** The handler declares more parameters than the SDK passes, so its context is in the wrong place. */
  starved?: true;
  /** The handler's context says who the caller is. */
  knowsCaller?: true;
  /** The handler's context has a session id. */
  knowsSession?: true;
  /** Why the errand's message could not be sent, or got no answer. */
  unsent?: string;
  /** What the errand looked for and found. */
  found?: string[];
}
