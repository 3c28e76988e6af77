// Serves clients of the 2026-07-28 revision of MCP ("modern") with code that was written for the 2025 one.
// Written by mcp-migrate. It is yours to change, and to delete once nothing imports it.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createHash, randomBytes } from 'node:crypto';
import {
  CLIENT_CAPABILITIES_META_KEY,
  createMcpHandler,
  type CreateMcpHandlerOptions,
  type CreateMessageRequestParams,
  createRequestStateCodec,
  type ElicitRequestFormParams,
  fromJsonSchema,
  type InputRequest,
  inputRequired,
  isJSONRPCNotification,
  isSpecType,
  type JSONRPCMessage,
  type JsonSchemaType,
  type McpHandlerRequestOptions,
  type McpHttpHandler,
  type McpServer,
  type McpServerFactory,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  SdkError,
  SdkErrorCode,
  type Server,
  type ServerContext,
  type ServerEvent,
  specTypeSchemas,
  type Transport,
} from '@modelcontextprotocol/server';

const FIRST_MODERN_VERSION = '2026-07-28';

/** A request that names a session is never modern: only the session route can tell whether that session exists. */
export function isModernRequest(request: { headers: Record<string, unknown> }): boolean {
  const version = request.headers['mcp-protocol-version'];
  return typeof version === 'string' && version >= FIRST_MODERN_VERSION && !('mcp-session-id' in request.headers);
}

function protocolOf(server: McpServer | Server): Server {
  return 'server' in server ? server.server : server;
}

function isModern(server: McpServer | Server): boolean {
  return (protocolOf(server).getNegotiatedProtocolVersion() ?? '') >= FIRST_MODERN_VERSION;
}

const requests = new AsyncLocalStorage<{ protocol: Server; ctx: ServerContext }>();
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

/** Returns a function that gives the context of the modern request that this server is answering. */
function trackRequests(protocol: Server): () => ServerContext | undefined {
  for (const method of METHODS) {
    protocol.use(method, (request, ctx, next) => requests.run({ protocol, ctx }, next, request, ctx));
  }
  return () => {
    const current = requests.getStore();
    return current?.protocol === protocol && isModern(protocol) ? current.ctx : undefined;
  };
}

function envelopeOf(ctx: ServerContext | undefined): Record<string, unknown> {
  return { ...ctx?.mcpReq.envelope };
}

function capabilitiesOf(ctx: ServerContext | undefined) {
  const parsed = specTypeSchemas.ClientCapabilities['~standard'].validate(envelopeOf(ctx)[CLIENT_CAPABILITIES_META_KEY]);
  return parsed.issues ? undefined : parsed.value;
}

/** A modern client gets logs and progress with the reply to its request, and logs only at the level that it names there. */
export function withLogging<S extends McpServer | Server>(server: S): S {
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
}

interface Round {
  ctx: ServerContext;
  /** The call, and the questions that it has asked so far. */
  history: unknown[];
  answers: Record<string, unknown>;
  end(result: Promise<Result>): void;
}

interface RoundState {
  answers: Record<string, unknown>;
  open: string;
}

const rounds = new AsyncLocalStorage<Round>();
// Earlier answers travel with the client, signed. Replicas must share this key, of 32 bytes or more.
const { MCP_REQUEST_STATE_KEY } = process.env;
const states = createRequestStateCodec<RoundState>({ key: MCP_REQUEST_STATE_KEY ?? randomBytes(32) });

async function answersIn(ctx: ServerContext): Promise<Record<string, unknown>> {
  const state = ctx.mcpReq.requestState();
  if (typeof state !== 'string') return {};
  const { answers, open } = await states.verify(state, ctx).catch(() => {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid or expired requestState');
  });
  return { ...answers, [open]: ctx.mcpReq.inputResponses?.[open] };
}

function canAnswer(ctx: ServerContext, question: InputRequest): boolean {
  const { elicitation, sampling, roots } = capabilitiesOf(ctx) ?? {};
  if (question.method === 'roots/list') return roots !== undefined;
  if (question.method === 'sampling/createMessage') return sampling !== undefined;
  return question.params.mode !== 'url' && elicitation?.form !== undefined;
}

async function isValid(question: InputRequest, answer: unknown): Promise<boolean> {
  if (question.method === 'roots/list') return isSpecType.ListRootsResult(answer);
  if (question.method === 'sampling/createMessage') {
    return question.params.tools ? isSpecType.CreateMessageResultWithTools(answer) : isSpecType.CreateMessageResult(answer);
  }
  if (!isSpecType.ElicitResult(answer) || question.params.mode === 'url') return false;
  if (answer.action !== 'accept') return true;
  const schema = fromJsonSchema(question.params.requestedSchema as JsonSchemaType);
  return !(await schema['~standard'].validate(answer.content ?? {})).issues;
}

async function ask(question: InputRequest): Promise<unknown> {
  const round = rounds.getStore();
  if (!round || !canAnswer(round.ctx, question)) {
    throw new SdkError(SdkErrorCode.CapabilityNotSupported, `Client does not support ${question.method}.`);
  }
  // An answer counts only for the very question that it was given to, so a price that has changed is asked again.
  round.history.push(question);
  const key = createHash('sha256').update(JSON.stringify(round.history)).digest('hex');
  const answer = round.answers[key];
  if (answer === undefined) {
    const state = states.mint({ answers: round.answers, open: key });
    round.end(state.then((requestState) => inputRequired({ inputRequests: { [key]: question }, requestState })));
    // This run of the handler stops here for good, so that no `catch` takes the wait for a failure.
    return new Promise(() => undefined);
  }
  if (await isValid(question, answer)) return answer;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `The answer to ${question.method} does not fit the question.`);
}

/**
 * Lets handlers await elicitation, sampling and roots from a modern client. An open question ends the call, and the
 * client repeats it with the answer. The handler then runs again from its start: write nothing before the last question.
 */
export function withQuestions<S extends McpServer | Server>(server: S): S {
  const protocol = protocolOf(server);
  const asking = {
    request: ask,
    elicitInput: (params: ElicitRequestFormParams) => ask({ method: 'elicitation/create', params }),
    createMessage: (params: CreateMessageRequestParams) => ask({ method: 'sampling/createMessage', params }),
    listRoots: () => ask({ method: 'roots/list' }),
  };
  for (const method of ['tools/call', 'prompts/get', 'resources/read']) {
    protocol.use(method, async (request, ctx, next) => {
      if (!isModern(protocol)) return next(request, ctx);
      Object.assign(protocol, asking);
      Object.assign(ctx.mcpReq, { send: ask });
      const answers = await answersIn(ctx);
      const history = [method, ...['name', 'uri', 'arguments'].map((key) => request.params?.[key])];
      return new Promise<Result>((end, fail) => {
        rounds.run({ ctx, history, answers, end }, next, request, ctx).then(end, fail);
      });
    });
  }
  return server;
}

const listeners = new Set<(change: ServerEvent) => void>();

function changeIn(message: JSONRPCMessage): ServerEvent | undefined {
  if (!isJSONRPCNotification(message)) return undefined;
  if (message.method === 'notifications/tools/list_changed') return { kind: 'tools_list_changed' };
  if (message.method === 'notifications/prompts/list_changed') return { kind: 'prompts_list_changed' };
  if (message.method === 'notifications/resources/list_changed') return { kind: 'resources_list_changed' };
  if (!isSpecType.ResourceUpdatedNotification(message)) return undefined;
  return { kind: 'resource_updated', uri: message.params.uri };
}

/**
 * Like createMcpHandler, but a client that listens gets a server for as long as it does. That server is sent
 * `resources/subscribe` as a 2025 client would send it, so its checks apply, and what it then reports is passed on.
 */
export function createListeningHandler(factory: McpServerFactory, settings: CreateMcpHandlerOptions): McpHttpHandler {
  const handler = createMcpHandler(factory, settings);
  const stops = new Set<() => Promise<void>>();

  async function listen(request: Request, options: McpHandlerRequestOptions): Promise<Response> {
    const copy = options.parsedBody === undefined ? request.clone() : undefined;
    const server = await factory({ era: 'modern', requestInfo: request });
    const stream = createMcpHandler(() => server, settings);
    const response = await stream.fetch(request, options);

    const subscribed = new Set<string>();
    const tell = (change: ServerEvent | undefined) => {
      if (change && (change.kind !== 'resource_updated' || subscribed.has(change.uri))) stream.bus.publish(change);
    };
    let settle: ((isGranted: boolean) => void) | undefined;
    const link: Transport = {
      start: () => Promise.resolve(),
      close: () => Promise.resolve(link.onclose?.()),
      send(message) {
        if ('method' in message) tell(changeIn(message));
        else settle?.('result' in message || message.error.code === -32601);
        return Promise.resolve();
      },
    };
    const send = (method: string, uri: string) =>
      new Promise<boolean>((resolve) => {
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
    const body: unknown = isOpen && (options.parsedBody ?? (await copy?.json()));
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
}
