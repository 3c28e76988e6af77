// Generated code that serves both eras over stdio with a server that can be built only once.
import { SERVER } from './routing.js';

export const ONE_SERVER = {
  connectEitherEra: {
    imports: {
      [SERVER]:
        'isJSONRPCRequest, isSpecType, LATEST_PROTOCOL_VERSION, PROTOCOL_VERSION_META_KEY, Server, type JSONRPCMessage, type JSONRPCRequest, type Transport',
      [`${SERVER}/stdio`]: 'serveStdio',
    },
    code: `/**
 * Like \`server.connect(wire)\`, but the first request decides the era. \`serveStdio\` alone would need a second server for
 * a client that asks \`server/discover\` and then sends \`initialize\`. Use it in place of this once the server has a factory.
§ * @param {McpServer | Server} server
§ * @param {Transport} wire
 */
async function connectEitherEra(server«: McpServer | Server», wire«: Transport»)«: Promise<void>» {
  const protocol = protocolOf(server);
§  /** @type {Map<unknown, JSONRPCRequest>} */
  const discoveries = new Map«<unknown, JSONRPCRequest>»();
§  /** @returns {Transport} */
  const newLink = ()«: Transport» => ({ start: () => Promise.resolve(), send, close: () => wire.close() });
  let link = newLink();
  let isDecided = false;

§  /** @param {JSONRPCMessage} message */
  async function send(message«: JSONRPCMessage»)«: Promise<void>» {
    const discovery = 'result' in message ? discoveries.get(message.id) : undefined;
    if (!discovery || !('result' in message) || !isSpecType.InitializeResult(message.result)) return wire.send(message);
    // A stand-in answers for the server, which so stays free to take either era.
    discoveries.delete(message.id);
    const { serverInfo, instructions = '' } = message.result;
    const transport = newLink();
    serveStdio(() => new Server(serverInfo, { capabilities: protocol.getCapabilities(), instructions }), { transport });
    transport.onmessage?.(discovery);
  }

§  /** @param {JSONRPCMessage} message */
  function receive(message«: JSONRPCMessage»)«: void» {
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

  // The server stays open, so its \`onclose\` must not run.
  function handOver()«: void» {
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
}`,
  },
};
