// A server with the SDK bundled in cannot be taken from its transport, so it is spoken to through its own stdio.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Transport } from '@modelcontextprotocol/server';
import type { Call, Reply } from '../messages.js';
import type { Captured } from './capture.js';
import { Connection } from './connection.js';
import type { Recorders } from './recorders.js';
import { type LowLevelServer, wrapMethod } from './sdk-shapes.js';

const PATIENCE_MS = 3000;

function messageIn(chunk: unknown): Parameters<Transport['send']>[0] | undefined {
  try {
    const message = JSON.parse(String(chunk));
    return message?.jsonrpc ? message : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined if the entry does not answer as an MCP server does. No call that `recorders` hold back gets to it. */
export async function adoptBundled(recorders?: Recorders): Promise<Captured | undefined> {
  const connection = new Connection();
  const { transport } = connection;
  const server = { _requestHandlers: new Map(), _notificationHandlers: new Map() } as LowLevelServer;
  wrapMethod(process.stdout, 'write', (_self, args, write) => {
    const message = messageIn(args[0]);
    if (message) transport.send(message);
    return message ? true : write(...args);
  });
  const forward = (message: unknown): undefined =>
    void process.stdin.emit('data', Buffer.from(`${JSON.stringify(message)}\n`));
  const handle = recorders?.guard(forward, server) ?? forward;
  transport.onmessage = async (message) => {
    const result = (await handle(message as Call)) as Reply['result'];
    if (result && 'id' in message) await transport.send({ jsonrpc: '2.0', id: message.id as number, result });
  };
  const reply = await Promise.race([connection.ask({ method: 'ping' }), sleep(PATIENCE_MS, undefined)]);
  return reply && { server, connection, module: {}, serving: 'stdio', handlers: [] };
}
