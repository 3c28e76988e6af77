import { ChildProcess } from 'node:child_process';
import { Server as HttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, Server } from 'node:net';
import { localhostHostValidation, localhostOriginValidation } from '@modelcontextprotocol/node';
import { wrapMethod } from './sdk-shapes.js';

const realListen = Server.prototype.listen;
const guards = [localhostHostValidation(), localhostOriginValidation()];

export function listenOnLoopback(server: Server, port: number): void {
  Reflect.apply(realListen, server, [port, '127.0.0.1']);
}

/** Answers 403, and returns false, if the request may come from a web page. */
export function isLocalRequest(request: IncomingMessage, response: ServerResponse): boolean {
  return guards.every((guard) => guard(request, response));
}

/** Moves each listener of the entry to a free loopback port, so that it takes no port in use and is not exposed. */
export function confineListeners(onHttpPort: (port: number) => void): void {
  wrapMethod<Server>(Server.prototype, 'listen', (server, args) => {
    const callback = args.find((arg) => typeof arg === 'function');
    if (callback) server.once('listening', callback as () => void);
    if (server instanceof HttpServer) {
      server.once('listening', () => onHttpPort((server.address() as AddressInfo).port));
      wrapMethod(server, 'emit', (_self, event, emit) => {
        const [name, request, response] = event as [string, IncomingMessage, ServerResponse];
        return (name === 'request' && !isLocalRequest(request, response)) || emit(...event);
      });
    }
    listenOnLoopback(server, 0);
    return server;
  });
}

/** A detached child would leave the process group, and so outlive the run. */
export function confineChildren(): void {
  wrapMethod(ChildProcess.prototype, 'spawn', (_self, [options], spawn) =>
    spawn({ ...(options as object), detached: false }),
  );
}
