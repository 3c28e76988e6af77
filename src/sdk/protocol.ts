// Facts about messages, contexts and errors.

/** The method of each request and notification schema that v2 has a typed handler for. */
export const METHODS: Record<string, string> = {
  CallToolRequestSchema: 'tools/call',
  CancelledNotificationSchema: 'notifications/cancelled',
  CompleteRequestSchema: 'completion/complete',
  CreateMessageRequestSchema: 'sampling/createMessage',
  ElicitRequestSchema: 'elicitation/create',
  ElicitationCompleteNotificationSchema: 'notifications/elicitation/complete',
  GetPromptRequestSchema: 'prompts/get',
  InitializeRequestSchema: 'initialize',
  InitializedNotificationSchema: 'notifications/initialized',
  ListPromptsRequestSchema: 'prompts/list',
  ListResourceTemplatesRequestSchema: 'resources/templates/list',
  ListResourcesRequestSchema: 'resources/list',
  ListRootsRequestSchema: 'roots/list',
  ListToolsRequestSchema: 'tools/list',
  LoggingMessageNotificationSchema: 'notifications/message',
  PingRequestSchema: 'ping',
  ProgressNotificationSchema: 'notifications/progress',
  PromptListChangedNotificationSchema: 'notifications/prompts/list_changed',
  ReadResourceRequestSchema: 'resources/read',
  ResourceListChangedNotificationSchema: 'notifications/resources/list_changed',
  ResourceUpdatedNotificationSchema: 'notifications/resources/updated',
  RootsListChangedNotificationSchema: 'notifications/roots/list_changed',
  SetLevelRequestSchema: 'logging/setLevel',
  SubscribeRequestSchema: 'resources/subscribe',
  ToolListChangedNotificationSchema: 'notifications/tools/list_changed',
  UnsubscribeRequestSchema: 'resources/unsubscribe',
};

export interface MovedMember {
  /** `http` is absent on other transports. */
  group: 'mcpReq' | 'http';
  name: string;
}

/** Where each member of v1's `extra` is in v2's context. `sessionId` stays where it was. */
export const CONTEXT_MEMBERS = new Map<string, MovedMember>([
  ['signal', { group: 'mcpReq', name: 'signal' }],
  ['requestId', { group: 'mcpReq', name: 'id' }],
  ['_meta', { group: 'mcpReq', name: '_meta' }],
  ['sendRequest', { group: 'mcpReq', name: 'send' }],
  ['sendNotification', { group: 'mcpReq', name: 'notify' }],
  ['authInfo', { group: 'http', name: 'authInfo' }],
  ['requestInfo', { group: 'http', name: 'req' }],
  ['closeSSEStream', { group: 'http', name: 'closeSSE' }],
  ['closeStandaloneSSEStream', { group: 'http', name: 'closeStandaloneSSE' }],
]);

export const TASK_MEMBERS = ['taskId', 'taskStore', 'taskRequestedTtl'];

/** The codes that v1 raised itself. v2 raises an `SdkError` with a string code in their place. */
export const LOCAL_ERROR_CODES: Record<string, number> = { RequestTimeout: -32001, ConnectionClosed: -32000 };

/** Each list method of the client, with the request that fetches one page. */
export const LISTS: Record<string, string> = {
  listTools: 'tools/list',
  listPrompts: 'prompts/list',
  listResources: 'resources/list',
  listResourceTemplates: 'resources/templates/list',
};

export const ANNOTATION_KEYS = new Set(['title', 'readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint']);

/** v1 has a class `${name}Error` for each of these members of v2's `OAuthErrorCode`, and `ServerError`. */
export const OAUTH_ERROR_CODES = `InvalidRequest InvalidClient InvalidGrant UnauthorizedClient UnsupportedGrantType
  InvalidScope AccessDenied ServerError TemporarilyUnavailable UnsupportedResponseType UnsupportedTokenType InvalidToken
  MethodNotAllowed TooManyRequests InvalidClientMetadata InsufficientScope InvalidTarget`.split(/\s+/);

export const IMPLEMENTATION_KEYS = ['name', 'title', 'version', 'description', 'websiteUrl', 'icons'];

/** The capabilities of each side, with the keys inside those that take no others. */
export const CAPABILITY_KEYS: Record<'server' | 'client', Record<string, string[] | undefined>> = {
  server: {
    experimental: undefined,
    extensions: undefined,
    logging: undefined,
    completions: undefined,
    tasks: undefined,
    prompts: ['listChanged'],
    tools: ['listChanged'],
    resources: ['subscribe', 'listChanged'],
  },
  client: {
    experimental: undefined,
    extensions: undefined,
    elicitation: undefined,
    tasks: undefined,
    sampling: ['context', 'tools'],
    roots: ['listChanged'],
  },
};

const BLOCK_KEYS = ['type', 'annotations', '_meta'];

/** The keys of each kind of content block. */
export const CONTENT_KEYS: Record<string, string[]> = {
  text: [...BLOCK_KEYS, 'text'],
  image: [...BLOCK_KEYS, 'data', 'mimeType'],
  audio: [...BLOCK_KEYS, 'data', 'mimeType'],
  resource: [...BLOCK_KEYS, 'resource'],
  resource_link: [...BLOCK_KEYS, 'uri', 'name', 'title', 'description', 'mimeType', 'size', 'icons'],
};

export const TOOL_KEYS = [
  'name',
  'title',
  'description',
  'inputSchema',
  'outputSchema',
  'annotations',
  'execution',
  'icons',
  '_meta',
];

export interface ResultFacts {
  type: string;
  /** The paths to the members that take only certain strings. `*` is any element of a list. */
  literals: string[];
  /** The path to the contents of a resource. */
  contents?: string;
}

/** v1 took any object as the result of a handler. v2 holds it to the type of its method. */
export const RESULTS: Record<string, ResultFacts> = {
  'tools/call': { type: 'CallToolResult', literals: ['content.*.type'], contents: 'content.*.resource' },
  'resources/read': { type: 'ReadResourceResult', literals: [], contents: 'contents.*' },
  'prompts/get': { type: 'GetPromptResult', literals: ['messages.*.role', 'messages.*.content.type'] },
  'sampling/createMessage': { type: 'CreateMessageResult', literals: ['role', 'content.type'] },
  'elicitation/create': { type: 'ElicitResult', literals: ['action'] },
};

/** Members that were required up to a v1 release, and are optional since then and in v2. */
export const NOW_OPTIONAL = {
  before: '1.25.0',
  members: {
    requestId: /^CancelledNotification(\.params|Params)\.requestId$/,
    id: /^JSONRPCErrorResponse\.id$/,
  },
};
