// Serves clients of the 2026-07-28 revision of MCP ("modern") with code that was written for the 2025 one.
// Written by mcp-migrate. It is yours to change, and to delete once nothing imports it.
import {
  isJSONRPCRequest,
  isSpecType,
  LATEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION_META_KEY,
  Server,
} from '@modelcontextprotocol/server';
/** @import { JSONRPCMessage, JSONRPCRequest, McpServer, Transport } from '@modelcontextprotocol/server' */
import { serveStdio } from '@modelcontextprotocol/server/stdio';

/** @param {McpServer | Server} server */
function protocolOf(server) {
  return 'server' in server ? server.server : server;
}

/**
 * Like `server.connect(wire)`, but the first request decides the era. `serveStdio` alone would need a second server for
 * a client that asks `server/discover` and then sends `initialize`. Use it in place of this once the server has a factory.
 * @param {McpServer | Server} server
 * @param {Transport} wire
 */
export async function connectEitherEra(server, wire) {
  const protocol = protocolOf(server);
  /** @type {Map<unknown, JSONRPCRequest>} */
  const discoveries = new Map();
  /** @returns {Transport} */
  const newLink = () => ({ start: () => Promise.resolve(), send, close: () => wire.close() });
  let link = newLink();
  let isDecided = false;

  /** @param {JSONRPCMessage} message */
  async function send(message) {
    const discovery = 'result' in message ? discoveries.get(message.id) : undefined;
    if (!discovery || !('result' in message) || !isSpecType.InitializeResult(message.result)) return wire.send(message);
    // A stand-in answers for the server, which so stays free to take either era.
    discoveries.delete(message.id);
    const { serverInfo, instructions = '' } = message.result;
    const transport = newLink();
    serveStdio(() => new Server(serverInfo, { capabilities: protocol.getCapabilities(), instructions }), { transport });
    transport.onmessage?.(discovery);
  }

  /** @param {JSONRPCMessage} message */
  function receive(message) {
    if (isDecided || !isJSONRPCRequest(message)) link.onmessage?.(message);
    else if (message.method === 'server/discover') {
      discoveries.set(message.id, message);
      const clientInfo = { name: 'discovery', version: '1' };
      const params = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo };
      link.onmessage?.({ ...message, method: 'initialize', params });
    } else {
      isDecided = true;
      if (PROTOCOL_VERSION_META_KEY in (message.params?._meta ?? {})) handOver();
      link.onmessage?.(message);
    }
  }

  // The server stays open, so its `onclose` must not run.
  function handOver() {
    const { onclose = () => undefined } = protocol;
    protocol.onclose = () => undefined;
    link.onclose?.();
    protocol.onclose = onclose;
    link = newLink();
    serveStdio(() => server, { transport: link });
  }

  const { onclose, onerror, onmessage } = wire;
  wire.onmessage = (message) => {
    onmessage?.(message);
    receive(message);
  };
  wire.onerror = (error) => {
    onerror?.(error);
    link.onerror?.(error);
  };
  wire.onclose = () => {
    onclose?.();
    link.onclose?.();
  };
  await server.connect(link);
  await wire.start();
}
