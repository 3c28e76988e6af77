// Generated code for what a session used to know, and each request of 2026-07-28 says for itself.
import { ADAPTER_TAGS, SERVER } from './routing.js';

export const PER_REQUEST = {
  trackRequests: {
    imports: { 'node:async_hooks': 'AsyncLocalStorage', [SERVER]: 'type Server, type ServerContext' },
    code: `§/** @type {AsyncLocalStorage<{ protocol: Server, ctx: ServerContext }>} */
const requests = new AsyncLocalStorage«<{ protocol: Server; ctx: ServerContext }>»();
const METHODS = [
  'tools/list',
  'tools/call',
  'prompts/list',
  'prompts/get',
  'resources/list',
  'resources/templates/list',
  'resources/read',
  'completion/complete',
];

/**
 * Returns a function that gives the context of the modern request that this server is answering.
§ * @param {Server} protocol
 */
function trackRequests(protocol«: Server»)«: () => ServerContext | undefined» {
  for (const method of METHODS) {
    protocol.use(method, (request, ctx, next) => requests.run({ protocol, ctx }, next, request, ctx));
  }
  return () => {
    const current = requests.getStore();
    return current?.protocol === protocol && isModern(protocol) ? current.ctx : undefined;
  };
}`,
  },
  envelopeOf: {
    imports: { [SERVER]: 'type ServerContext' },
    code: `§/**
§ * @param {ServerContext | undefined} ctx
§ * @returns {Record<string, unknown>}
§ */
function envelopeOf(ctx«: ServerContext | undefined»)«: Record<string, unknown>» {
  return { ...ctx?.mcpReq.envelope };
}`,
  },
  capabilitiesOf: {
    imports: { [SERVER]: 'CLIENT_CAPABILITIES_META_KEY, specTypeSchemas' },
    code: `§/** @param {ServerContext | undefined} ctx */
function capabilitiesOf(ctx«: ServerContext | undefined») {
  const parsed = specTypeSchemas.ClientCapabilities['~standard'].validate(envelopeOf(ctx)[CLIENT_CAPABILITIES_META_KEY]);
  return parsed.issues ? undefined : parsed.value;
}`,
  },
  withClientInfo: {
    imports: { [SERVER]: 'CLIENT_INFO_META_KEY, isSpecType' },
    code: `/**
 * A modern client says with each request who it is and what it can do.
${ADAPTER_TAGS}
 */
function withClientInfo«<S extends McpServer | Server>»(server«: S»)«: S» {
  const protocol = protocolOf(server);
  const currentRequest = trackRequests(protocol);
  const getCapabilities = protocol.getClientCapabilities.bind(protocol);
  const getVersion = protocol.getClientVersion.bind(protocol);
  protocol.getClientCapabilities = () => capabilitiesOf(currentRequest()) ?? getCapabilities();
  protocol.getClientVersion = () => {
    if (!isModern(protocol)) return getVersion();
    const info = envelopeOf(currentRequest())[CLIENT_INFO_META_KEY];
    return isSpecType.Implementation(info) ? info : undefined;
  };
  return server;
}`,
  },
  withLogging: {
    imports: { [SERVER]: 'isSpecType' },
    code: `/**
 * A modern client gets logs and progress with the reply to its request, and logs only at the level that it names there.
${ADAPTER_TAGS}
 */
function withLogging«<S extends McpServer | Server>»(server«: S»)«: S» {
  const protocol = protocolOf(server);
  const currentRequest = trackRequests(protocol);
  const notify = protocol.notification.bind(protocol);
  protocol.notification = async (notification, options) => {
    if (!isModern(protocol) || options?.relatedRequestId !== undefined) return notify(notification, options);
    const request = currentRequest()?.mcpReq;
    if (notification.method === 'notifications/progress') return request?.notify(notification);
    if (!isSpecType.LoggingMessageNotification(notification)) return notify(notification, options);
    const { level, data, logger } = notification.params;
    return request?.log(level, data, logger);
  };
  return server;
}`,
  },
};
