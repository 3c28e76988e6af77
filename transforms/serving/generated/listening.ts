// Generated code that lets a client of 2026-07-28 listen for changes over HTTP.
import { SERVER } from './routing.js';

export const LISTENING = {
  listeners: {
    imports: { [SERVER]: 'type ServerEvent' },
    code: `§/** @type {Set<(change: ServerEvent) => void>} */
const listeners = new Set«<(change: ServerEvent) => void>»();`,
  },
  announceChange: {
    code: `/**
 * Tells the modern clients that listen to this process. With several replicas, each has to be told.
§ * @param {ServerEvent} change
 */
function announceChange(change«: ServerEvent»)«: void» {
  for (const tell of listeners) tell(change);
}`,
  },
  createListeningHandler: {
    imports: {
      [SERVER]:
        'createMcpHandler, isJSONRPCNotification, isSpecType, type CreateMcpHandlerOptions, type JSONRPCMessage, type McpHandlerRequestOptions, type McpHttpHandler, type McpServerFactory, type Transport',
    },
    code: `§/**
§ * @param {JSONRPCMessage} message
§ * @returns {ServerEvent | undefined}
§ */
function changeIn(message«: JSONRPCMessage»)«: ServerEvent | undefined» {
  if (!isJSONRPCNotification(message)) return undefined;
  if (message.method === 'notifications/tools/list_changed') return { kind: 'tools_list_changed' };
  if (message.method === 'notifications/prompts/list_changed') return { kind: 'prompts_list_changed' };
  if (message.method === 'notifications/resources/list_changed') return { kind: 'resources_list_changed' };
  if (!isSpecType.ResourceUpdatedNotification(message)) return undefined;
  return { kind: 'resource_updated', uri: message.params.uri };
}

/**
 * Like createMcpHandler, but a client that listens gets a server for as long as it does. That server is sent
 * \`resources/subscribe\` as a 2025 client would send it, so its checks apply, and what it then reports is passed on.
§ * @param {McpServerFactory} factory
§ * @param {CreateMcpHandlerOptions} settings
§ * @returns {McpHttpHandler}
 */
function createListeningHandler(factory«: McpServerFactory», settings«: CreateMcpHandlerOptions»)«: McpHttpHandler» {
  const handler = createMcpHandler(factory, settings);
§  /** @type {Set<() => Promise<void>>} */
  const stops = new Set«<() => Promise<void>>»();

§  /**
§   * @param {Request} request
§   * @param {McpHandlerRequestOptions} options
§   */
  async function listen(request«: Request», options«: McpHandlerRequestOptions»)«: Promise<Response>» {
    const copy = options.parsedBody === undefined ? request.clone() : undefined;
    const server = await factory({ era: 'modern', requestInfo: request });
    const stream = createMcpHandler(() => server, settings);
    const response = await stream.fetch(request, options);

§    /** @type {Set<string>} */
    const subscribed = new Set«<string>»();
§    /** @param {ServerEvent | undefined} change */
    const tell = (change«: ServerEvent | undefined») => {
      if (change && (change.kind !== 'resource_updated' || subscribed.has(change.uri))) stream.bus.publish(change);
    };
§    /** @type {((isGranted: boolean) => void) | undefined} */
    let settle«: ((isGranted: boolean) => void) | undefined»;
§    /** @type {Transport} */
    const link«: Transport» = {
      start: () => Promise.resolve(),
      close: () => Promise.resolve(link.onclose?.()),
      send(message) {
        if ('method' in message) tell(changeIn(message));
        else settle?.('result' in message || message.error.code === -32601);
        return Promise.resolve();
      },
    };
§    /** @type {(method: string, uri: string) => Promise<boolean>} */
    const send = (method«: string», uri«: string») =>
      new Promise«<boolean>»((resolve) => {
        settle = resolve;
        link.onmessage?.({ jsonrpc: '2.0', id: uri, method, params: { uri } }, { ...options, request });
      });
    const stop = async () => {
      if (!stops.delete(stop)) return;
      listeners.delete(tell);
      for (const uri of subscribed) await send('resources/unsubscribe', uri);
      await Promise.all([server.close(), stream.close()]);
    };

    await server.connect(link);
    const isOpen = response.headers.get('content-type')?.startsWith('text/event-stream');
§    /** @type {unknown} */
    const body«: unknown» = isOpen && (options.parsedBody ?? (await copy?.json()));
    const wanted = isSpecType.SubscriptionsListenRequest(body) ? body.params.notifications.resourceSubscriptions : [];
    for (const uri of wanted ?? []) if (await send('resources/subscribe', uri)) subscribed.add(uri);
    stops.add(stop);
    listeners.add(tell);
    if (!isOpen || request.signal.aborted) await stop();
    else request.signal.addEventListener('abort', () => void stop());
    return response;
  }

  return {
    ...handler,
    fetch: (request, options = {}) =>
      request.headers.get('mcp-method') === 'subscriptions/listen' ? listen(request, options) : handler.fetch(request, options),
    // This ends the open streams alone, so that the service can be started again.
    close: async () => void (await Promise.all([...stops].map((stop) => stop()))),
  };
}`,
  },
};
