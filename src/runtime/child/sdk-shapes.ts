// The parts of the project's own SDK that the host touches. They hold for every v1 release and for v2.
import type { createMcpHandler, Transport } from '@modelcontextprotocol/server';
import type { Call } from '../messages.js';

export type AnyFunction = (...args: unknown[]) => unknown;

export interface LowLevelServer {
  connect(transport: Transport): Promise<void>;
  close(): Promise<void>;
  setRequestHandler: AnyFunction;
  fallbackRequestHandler?: AnyFunction;
  notification(call: Call, options: object): Promise<void>;
  _requestHandlers: Map<string, unknown>;
  _notificationHandlers: Map<string, unknown>;
}

export interface SdkExports {
  Server?: (new (info: unknown, options: unknown) => LowLevelServer) & { prototype: LowLevelServer };
  McpServer?: { prototype: object };
  ResourceTemplate?: { prototype: object };
  completable?: AnyFunction;
  createMcpHandler?: typeof createMcpHandler;
  serveStdio?: AnyFunction;
}

/** Puts `wrap(method)` in place of a method, if this release of the SDK has it. */
export function wrapMethod<Self>(
  target: object | undefined,
  name: string,
  wrap: (self: Self, args: unknown[], callReal: AnyFunction) => unknown,
): void {
  const real = target && Reflect.get(target, name);
  if (!target || typeof real !== 'function') return;
  Reflect.set(target, name, function (this: Self, ...args: unknown[]): unknown {
    return wrap(this, args, (...realArgs) => real.apply(this, realArgs));
  });
}
