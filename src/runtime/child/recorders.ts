import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { type Call, type Errand, RECORDING_MARK, type Recording } from '../messages.js';
import { runErrand, type Visit } from './errands.js';
import { type AnyFunction, type LowLevelServer, type SdkExports, wrapMethod } from './sdk-shapes.js';

type Answer = (text: string) => unknown;

/** The result that carries a recording, for each method that runs a handler. An error skips output validation. */
const ANSWERS = {
  'tools/call': (text) => ({ content: [{ type: 'text', text }], isError: true }),
  'prompts/get': (text) => ({ messages: [{ role: 'user', content: { type: 'text', text } }] }),
  'resources/read': (text) => ({ contents: [{ uri: 'recording:///', text }] }),
  'completion/complete': (text) => ({ completion: { values: [text] } }),
} satisfies Record<string, Answer>;

const REGISTRATIONS: Record<string, keyof typeof ANSWERS> = {
  tool: 'tools/call',
  registerTool: 'tools/call',
  prompt: 'prompts/get',
  registerPrompt: 'prompts/get',
  resource: 'resources/read',
  registerResource: 'resources/read',
};

/** Inside these, `McpServer` sets the handlers that parse arguments and then call the user's. */
const SDK_DISPATCHERS = [
  'setToolRequestHandlers',
  'setPromptRequestHandlers',
  'setResourceRequestHandlers',
  'setCompletionRequestHandler',
];

/** Keeps apart what JSON would blur, such as a `Date` and its text. */
function encode(recording: Recording): string {
  const json = JSON.stringify(recording, function (this: Record<string, unknown>, key, value) {
    const original = this[key];
    if (original instanceof URL) return `URL(${original.href})`;
    if (original instanceof Date) return `Date(${value})`;
    const isSpecial =
      typeof original === 'bigint' ||
      (typeof original === 'number' && !Number.isFinite(original)) ||
      [Map, Set, RegExp].some((type) => original instanceof type);
    return isSpecial ? `<${inspect(original, { depth: null, sorted: true, breakLength: Infinity })}>` : value;
  });
  return RECORDING_MARK + json;
}

/** Stand-ins for the user's handlers, which answer with the arguments that they got. */
export class Recorders {
  isOn = true;
  errand?: Errand;
  private isInsideSdk = false;
  private readonly guarded = new WeakSet<AnyFunction>();
  private readonly recordedTools = new WeakMap<LowLevelServer, Set<unknown>>();
  private readonly completedBySdk = new WeakSet<LowLevelServer>();

  /** With a delay, calls that are sent together are sure to overlap. */
  constructor(private readonly delayMs: number) {}

  install({ Server, McpServer, ResourceTemplate, completable }: SdkExports): SdkExports {
    for (const name of SDK_DISPATCHERS) {
      wrapMethod<{ server: LowLevelServer }>(McpServer?.prototype, name, ({ server }, args, real) => {
        if (name === 'setCompletionRequestHandler') this.completedBySdk.add(server);
        const wasInside = this.isInsideSdk;
        this.isInsideSdk = true;
        try {
          return real(...args);
        } finally {
          this.isInsideSdk = wasInside;
        }
      });
    }
    for (const [name, method] of Object.entries(REGISTRATIONS)) {
      wrapMethod<{ server: LowLevelServer }>(McpServer?.prototype, name, ({ server }, args, register) =>
        this.register(server, method, args, register),
      );
    }
    wrapMethod<LowLevelServer>(Server?.prototype, 'setRequestHandler', (server, args, real) => {
      const handler = args[1] as AnyFunction;
      if (args.length !== 2 || typeof handler !== 'function' || this.guarded.has(handler)) return real(...args);
      const guarded = this.guard(handler, server, this.isInsideSdk);
      this.guarded.add(guarded);
      return real(args[0], guarded);
    });
    wrapMethod<LowLevelServer>(Server?.prototype, 'connect', (server, args, real) => {
      this.guardFallback(server);
      return real(...args);
    });
    wrapMethod(ResourceTemplate?.prototype, 'completeCallback', (_self, args, real) => this.completer(real(...args)));
    return completable ? { completable: (schema, complete) => completable(schema, this.completer(complete)) } : {};
  }

  /** Releases of the SDK differ in when they handle completions unasked. Calls show one that is lost. */
  methodsOf(server: LowLevelServer): string[] {
    const methods = [...server._requestHandlers.keys(), ...server._notificationHandlers.keys()];
    return [
      ...methods.filter((method) => method !== 'completion/complete' || !this.completedBySdk.has(server)),
      ...(server.fallbackRequestHandler ? ['any other method'] : []),
    ];
  }

  private register(server: LowLevelServer, method: keyof typeof ANSWERS, args: unknown[], real: AnyFunction): unknown {
    const standIn = (value: unknown): unknown => this.standIn(value, method, server);
    const noteName = (name: unknown): void => {
      if (method === 'tools/call')
        this.recordedTools.set(server, (this.recordedTools.get(server) ?? new Set()).add(name));
    };
    const registered = real(...args.map((arg, index) => (index === args.length - 1 ? standIn(arg) : arg)));
    noteName(args[0]);
    wrapMethod(registered as object | undefined, 'update', (_self, [updates], update) => {
      const { callback, name } = updates as { callback?: unknown; name?: unknown };
      noteName(name);
      return update({ ...(updates as object), callback: standIn(callback) });
    });
    return registered;
  }

  private standIn(handler: unknown, method: keyof typeof ANSWERS, server: LowLevelServer): unknown {
    if (typeof handler !== 'function') return handler;
    return (...args: unknown[]) => {
      if (!this.isOn) return handler(...args);
      const values = args.slice(0, -1);
      const received = method === 'resources/read' ? { uri: values[0], ...(values[1] as object) } : (values[0] ?? {});
      return this.answer(
        ANSWERS[method],
        { received, starved: handler.length > args.length || undefined },
        { server, handler, context: args.at(-1) },
      );
    };
  }

  private completer(complete: unknown): unknown {
    if (typeof complete !== 'function') return complete;
    return (...args: unknown[]) => (this.isOn ? [encode({ received: args[0] })] : complete(...args));
  }

  /**
   * Holds back the requests that would reach real code. The SDK's own dispatcher may run, but only for a
   * tool that has a stand-in: one registered in another way, such as a task, does not.
   */
  guard(handler: AnyFunction, server: LowLevelServer, isDispatcher = false): AnyFunction {
    return (...args) => {
      const { method, params } = (args[0] ?? {}) as Call;
      const isSafe = isDispatcher && (method !== 'tools/call' || this.recordedTools.get(server)?.has(params?.name));
      if (!this.isOn || isSafe || !Object.hasOwn(ANSWERS, method)) return handler(...args);
      return this.answer(
        ANSWERS[method as keyof typeof ANSWERS],
        { received: params?.arguments ?? {}, raw: true },
        { server, handler, context: args[1] },
      );
    };
  }

  private guardFallback(server: LowLevelServer): void {
    let fallback = server.fallbackRequestHandler;
    Object.defineProperty(server, 'fallbackRequestHandler', {
      configurable: true,
      get: () => fallback && this.guard(fallback, server),
      set: (handler) => {
        fallback = handler;
      },
    });
  }

  private async answer(toResult: Answer, recording: Recording, visit: Visit): Promise<unknown> {
    type Context = { authInfo?: unknown; http?: { authInfo?: unknown }; sessionId?: string };
    const { authInfo, http, sessionId } = (visit.context ?? {}) as Context;
    const knows = { knowsCaller: !!(authInfo ?? http?.authInfo) || undefined, knowsSession: !!sessionId || undefined };
    if (this.delayMs > 0) await sleep(this.delayMs);
    const report = this.errand && (await runErrand(this.errand, visit));
    return toResult(encode({ ...recording, ...report, ...knows }));
  }
}
