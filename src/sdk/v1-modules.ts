/** A v2 specifier without its scope. `shared` is in both `server` and `client`; `auth` in `express` and `server-legacy`. */
export type Home = string;

interface Group {
  home: Home;
  values?: string;
  types?: string;
}

/** Each v1 module's exports that v2 still has, under their v1 names. */
export const V1_MODULES: Record<string, Group[]> = {
  'client/auth-extensions': [
    {
      home: 'client',
      values: `ClientCredentialsProvider PrivateKeyJwtProvider StaticPrivateKeyJwtProvider createPrivateKeyJwtAuth`,
      types: `ClientCredentialsProviderOptions PrivateKeyJwtProviderOptions StaticPrivateKeyJwtProviderOptions`,
    },
  ],
  'client/auth': [
    {
      home: 'client',
      values: `UnauthorizedError auth buildDiscoveryUrls discoverAuthorizationServerMetadata discoverOAuthMetadata
        discoverOAuthProtectedResourceMetadata discoverOAuthServerInfo exchangeAuthorization
        extractResourceMetadataUrl extractWWWAuthenticateParams fetchToken isHttpsUrl parseErrorResponse
        prepareAuthorizationCodeRequest refreshAuthorization registerClient selectClientAuthMethod
        selectResourceURL startAuthorization`,
      types: 'AddClientAuthentication AuthResult OAuthClientProvider OAuthDiscoveryState OAuthServerInfo',
    },
  ],
  'client/index': [{ home: 'client', values: 'Client getSupportedElicitationModes', types: 'ClientOptions' }],
  'client/middleware': [
    {
      home: 'client',
      values: 'applyMiddlewares createMiddleware withLogging withOAuth',
      types: 'LoggingOptions Middleware RequestLogger',
    },
  ],
  'client/sse': [{ home: 'client', values: 'SSEClientTransport SseError', types: 'SSEClientTransportOptions' }],
  'client/stdio': [
    {
      home: 'client/stdio',
      values: 'DEFAULT_INHERITED_ENV_VARS StdioClientTransport getDefaultEnvironment',
      types: 'StdioServerParameters',
    },
  ],
  'client/streamableHttp': [
    {
      home: 'client',
      values: 'StreamableHTTPClientTransport StreamableHTTPError',
      types: 'StartSSEOptions StreamableHTTPClientTransportOptions StreamableHTTPReconnectionOptions',
    },
  ],
  inMemory: [{ home: 'shared', values: 'InMemoryTransport' }],
  'server/auth/clients': [{ home: 'server-legacy/auth', types: 'OAuthRegisteredClientsStore' }],
  'server/auth/errors': [
    {
      home: 'server-legacy/auth',
      values: `AccessDeniedError CustomOAuthError InsufficientScopeError InvalidClientError
        InvalidClientMetadataError InvalidGrantError InvalidRequestError InvalidScopeError
        InvalidTargetError InvalidTokenError MethodNotAllowedError OAUTH_ERRORS OAuthError ServerError
        TemporarilyUnavailableError TooManyRequestsError UnauthorizedClientError UnsupportedGrantTypeError
        UnsupportedResponseTypeError UnsupportedTokenTypeError`,
    },
  ],
  'server/auth/handlers/authorize': [
    {
      home: 'server-legacy/auth',
      values: 'authorizationHandler redirectUriMatches',
      types: 'AuthorizationHandlerOptions',
    },
  ],
  'server/auth/handlers/metadata': [{ home: 'server-legacy/auth', values: 'metadataHandler' }],
  'server/auth/handlers/register': [
    { home: 'server-legacy/auth', values: 'clientRegistrationHandler', types: 'ClientRegistrationHandlerOptions' },
  ],
  'server/auth/handlers/revoke': [
    { home: 'server-legacy/auth', values: 'revocationHandler', types: 'RevocationHandlerOptions' },
  ],
  'server/auth/handlers/token': [{ home: 'server-legacy/auth', values: 'tokenHandler', types: 'TokenHandlerOptions' }],
  'server/auth/middleware/allowedMethods': [{ home: 'server-legacy/auth', values: 'allowedMethods' }],
  'server/auth/middleware/bearerAuth': [
    { home: 'auth', values: 'requireBearerAuth', types: 'BearerAuthMiddlewareOptions' },
  ],
  'server/auth/middleware/clientAuth': [
    { home: 'server-legacy/auth', values: 'authenticateClient', types: 'ClientAuthenticationMiddlewareOptions' },
  ],
  'server/auth/provider': [
    { home: 'server-legacy/auth', types: 'AuthorizationParams OAuthServerProvider' },
    { home: 'auth', types: 'OAuthTokenVerifier' },
  ],
  'server/auth/providers/proxyProvider': [
    { home: 'server-legacy/auth', values: 'ProxyOAuthServerProvider', types: 'ProxyEndpoints ProxyOptions' },
  ],
  'server/auth/router': [
    {
      home: 'auth',
      values: 'getOAuthProtectedResourceMetadataUrl mcpAuthMetadataRouter',
      types: 'AuthMetadataOptions',
    },
    { home: 'server-legacy/auth', values: 'createOAuthMetadata mcpAuthRouter', types: 'AuthRouterOptions' },
  ],
  'server/auth/types': [{ home: 'shared', types: 'AuthInfo' }],
  'server/completable': [
    { home: 'server', values: 'completable isCompletable', types: 'CompletableSchema CompleteCallback' },
  ],
  'server/express': [{ home: 'express', values: 'createMcpExpressApp', types: 'CreateMcpExpressAppOptions' }],
  'server/index': [{ home: 'server', values: 'Server', types: 'ServerOptions' }],
  'server/mcp': [
    {
      home: 'server',
      values: 'McpServer ResourceTemplate',
      types: `AnyToolHandler BaseToolCallback CompleteResourceTemplateCallback ListResourcesCallback
        McpServerOptions PromptCallback ReadResourceCallback ReadResourceTemplateCallback RegisteredPrompt
        RegisteredResource RegisteredResourceTemplate RegisteredTool ResourceMetadata ToolCallback`,
    },
  ],
  'server/middleware/hostHeaderValidation': [
    { home: 'express', values: 'hostHeaderValidation localhostHostValidation' },
  ],
  'server/requestBody': [{ home: 'server', values: 'DEFAULT_MAX_REQUEST_BODY_SIZE readRequestBody' }],
  'server/sse': [{ home: 'server-legacy/sse', values: 'SSEServerTransport', types: 'SSEServerTransportOptions' }],
  'server/stdio': [{ home: 'server/stdio', values: 'StdioServerTransport' }],
  'server/streamableHttp': [
    { home: 'server', types: 'EventId EventStore StreamId' },
    { home: 'node', values: 'StreamableHTTPServerTransport', types: 'StreamableHTTPServerTransportOptions' },
  ],
  'server/webStandardStreamableHttp': [
    {
      home: 'server',
      values: 'WebStandardStreamableHTTPServerTransport',
      types: `EventId EventStore HandleRequestOptions StreamId WebStandardStreamableHTTPServerTransportOptions`,
    },
  ],
  'shared/auth-utils': [{ home: 'shared', values: 'checkResourceAllowed resourceUrlFromServerUrl' }],
  'shared/auth': [
    {
      home: 'shared',
      types: `AuthorizationServerMetadata OAuthClientInformation OAuthClientInformationFull
        OAuthClientInformationMixed OAuthClientMetadata OAuthClientRegistrationError OAuthErrorResponse
        OAuthMetadata OAuthProtectedResourceMetadata OAuthTokenRevocationRequest OAuthTokens
        OpenIdProviderDiscoveryMetadata OpenIdProviderMetadata`,
    },
    {
      home: 'core',
      values: `OAuthClientInformationFullSchema OAuthClientInformationSchema OAuthClientMetadataSchema
        OAuthClientRegistrationErrorSchema OAuthErrorResponseSchema OAuthMetadataSchema
        OAuthProtectedResourceMetadataSchema OAuthTokenRevocationRequestSchema OAuthTokensSchema
        OpenIdProviderDiscoveryMetadataSchema OpenIdProviderMetadataSchema`,
    },
  ],
  'shared/mediaType': [{ home: 'shared', values: 'isJsonContentType' }],
  'shared/metadataUtils': [{ home: 'shared', values: 'getDisplayName' }],
  'shared/protocol': [
    {
      home: 'shared',
      values: 'DEFAULT_REQUEST_TIMEOUT_MSEC Protocol mergeCapabilities',
      types: 'NotificationOptions ProgressCallback ProtocolOptions RequestOptions',
    },
    { home: 'server', types: 'RequestHandlerExtra' },
  ],
  'shared/stdio': [
    { home: 'shared', values: 'ReadBuffer STDIO_DEFAULT_MAX_BUFFER_SIZE deserializeMessage serializeMessage' },
  ],
  'shared/transport': [
    { home: 'shared', values: 'createFetchWithInit', types: 'FetchLike Transport TransportSendOptions' },
  ],
  'shared/uriTemplate': [{ home: 'shared', values: 'UriTemplate', types: 'Variables' }],
  types: [
    {
      home: 'shared',
      values: `DEFAULT_NEGOTIATED_PROTOCOL_VERSION ErrorCode JSONRPC_VERSION LATEST_PROTOCOL_VERSION McpError
        RELATED_TASK_META_KEY SUPPORTED_PROTOCOL_VERSIONS UrlElicitationRequiredError
        assertCompleteRequestPrompt assertCompleteRequestResourceTemplate isInitializeRequest
        isInitializedNotification isJSONRPCError isJSONRPCErrorResponse isJSONRPCNotification
        isJSONRPCRequest isJSONRPCResponse isJSONRPCResultResponse isTaskAugmentedRequestParams`,
      types: `Annotations AudioContent BaseMetadata BlobResourceContents BooleanSchema CallToolRequest
        CallToolRequestParams CallToolResult CancelTaskRequest CancelTaskResult CancelledNotification
        CancelledNotificationParams ClientCapabilities ClientNotification ClientRequest ClientResult
        CompatibilityCallToolResult CompleteRequest CompleteRequestParams CompleteRequestPrompt
        CompleteRequestResourceTemplate CompleteResult ContentBlock CreateMessageRequest
        CreateMessageRequestParams CreateMessageRequestParamsBase CreateMessageRequestParamsWithTools
        CreateMessageResult CreateMessageResultWithTools CreateTaskResult Cursor ElicitRequest
        ElicitRequestFormParams ElicitRequestParams ElicitRequestURLParams ElicitResult
        ElicitationCompleteNotification ElicitationCompleteNotificationParams EmbeddedResource EmptyResult
        EnumSchema GetPromptRequest GetPromptRequestParams GetPromptResult GetTaskPayloadRequest
        GetTaskPayloadResult GetTaskRequest GetTaskResult Icon Icons ImageContent Implementation
        InitializeRequest InitializeRequestParams InitializeResult InitializedNotification JSONRPCError
        JSONRPCErrorResponse JSONRPCMessage JSONRPCNotification JSONRPCRequest JSONRPCResponse
        JSONRPCResultResponse LegacyTitledEnumSchema ListChangedCallback ListChangedHandlers
        ListChangedOptions ListPromptsRequest ListPromptsResult ListResourceTemplatesRequest
        ListResourceTemplatesResult ListResourcesRequest ListResourcesResult ListRootsRequest
        ListRootsResult ListTasksRequest ListTasksResult ListToolsRequest ListToolsResult LoggingLevel
        LoggingMessageNotification LoggingMessageNotificationParams MessageExtraInfo ModelHint
        ModelPreferences MultiSelectEnumSchema Notification NotificationParams NumberSchema PaginatedRequest
        PaginatedRequestParams PaginatedResult PingRequest PrimitiveSchemaDefinition Progress
        ProgressNotification ProgressNotificationParams ProgressToken Prompt PromptArgument
        PromptListChangedNotification PromptMessage PromptReference ReadResourceRequest
        ReadResourceRequestParams ReadResourceResult RelatedTaskMetadata Request RequestId RequestMeta
        RequestParams Resource ResourceContents ResourceLink ResourceListChangedNotification
        ResourceReference ResourceRequestParams ResourceTemplate ResourceTemplateReference
        ResourceUpdatedNotification ResourceUpdatedNotificationParams Result Role Root
        RootsListChangedNotification SamplingContent SamplingMessage SamplingMessageContentBlock
        ServerCapabilities ServerNotification ServerRequest ServerResult SetLevelRequest
        SetLevelRequestParams SingleSelectEnumSchema StringSchema SubscribeRequest SubscribeRequestParams
        Task TaskAugmentedRequestParams TaskCreationParams TaskMetadata TaskStatus TaskStatusNotification
        TaskStatusNotificationParams TextContent TextResourceContents TitledMultiSelectEnumSchema
        TitledSingleSelectEnumSchema Tool ToolAnnotations ToolChoice ToolExecution
        ToolListChangedNotification ToolResultContent ToolUseContent UnsubscribeRequest
        UnsubscribeRequestParams UntitledMultiSelectEnumSchema UntitledSingleSelectEnumSchema`,
    },
    {
      home: 'core',
      values: `AnnotationsSchema AudioContentSchema BaseMetadataSchema BlobResourceContentsSchema
        BooleanSchemaSchema CallToolRequestParamsSchema CallToolRequestSchema CallToolResultSchema
        CancelTaskRequestSchema CancelTaskResultSchema CancelledNotificationParamsSchema
        CancelledNotificationSchema ClientCapabilitiesSchema ClientNotificationSchema ClientRequestSchema
        ClientResultSchema CompatibilityCallToolResultSchema CompleteRequestParamsSchema
        CompleteRequestSchema CompleteResultSchema ContentBlockSchema CreateMessageRequestParamsSchema
        CreateMessageRequestSchema CreateMessageResultSchema CreateMessageResultWithToolsSchema
        CreateTaskResultSchema CursorSchema ElicitRequestFormParamsSchema ElicitRequestParamsSchema
        ElicitRequestSchema ElicitRequestURLParamsSchema ElicitResultSchema
        ElicitationCompleteNotificationParamsSchema ElicitationCompleteNotificationSchema
        EmbeddedResourceSchema EmptyResultSchema EnumSchemaSchema GetPromptRequestParamsSchema
        GetPromptRequestSchema GetPromptResultSchema GetTaskPayloadRequestSchema GetTaskPayloadResultSchema
        GetTaskRequestSchema GetTaskResultSchema IconSchema IconsSchema ImageContentSchema
        ImplementationSchema InitializeRequestParamsSchema InitializeRequestSchema InitializeResultSchema
        InitializedNotificationSchema JSONRPCErrorResponseSchema JSONRPCErrorSchema JSONRPCMessageSchema
        JSONRPCNotificationSchema JSONRPCRequestSchema JSONRPCResponseSchema JSONRPCResultResponseSchema
        LegacyTitledEnumSchemaSchema ListPromptsRequestSchema ListPromptsResultSchema
        ListResourceTemplatesRequestSchema ListResourceTemplatesResultSchema ListResourcesRequestSchema
        ListResourcesResultSchema ListRootsRequestSchema ListRootsResultSchema ListTasksRequestSchema
        ListTasksResultSchema ListToolsRequestSchema ListToolsResultSchema LoggingLevelSchema
        LoggingMessageNotificationParamsSchema LoggingMessageNotificationSchema ModelHintSchema
        ModelPreferencesSchema MultiSelectEnumSchemaSchema NotificationSchema NumberSchemaSchema
        PaginatedRequestParamsSchema PaginatedRequestSchema PaginatedResultSchema PingRequestSchema
        PrimitiveSchemaDefinitionSchema ProgressNotificationParamsSchema ProgressNotificationSchema
        ProgressSchema ProgressTokenSchema PromptArgumentSchema PromptListChangedNotificationSchema
        PromptMessageSchema PromptReferenceSchema PromptSchema ReadResourceRequestParamsSchema
        ReadResourceRequestSchema ReadResourceResultSchema RelatedTaskMetadataSchema RequestIdSchema
        RequestSchema ResourceContentsSchema ResourceLinkSchema ResourceListChangedNotificationSchema
        ResourceReferenceSchema ResourceRequestParamsSchema ResourceSchema ResourceTemplateReferenceSchema
        ResourceTemplateSchema ResourceUpdatedNotificationParamsSchema ResourceUpdatedNotificationSchema
        ResultSchema RoleSchema RootSchema RootsListChangedNotificationSchema SamplingContentSchema
        SamplingMessageContentBlockSchema SamplingMessageSchema ServerCapabilitiesSchema
        ServerNotificationSchema ServerRequestSchema ServerResultSchema SetLevelRequestParamsSchema
        SetLevelRequestSchema SingleSelectEnumSchemaSchema StringSchemaSchema SubscribeRequestParamsSchema
        SubscribeRequestSchema TaskAugmentedRequestParamsSchema TaskCreationParamsSchema TaskMetadataSchema
        TaskSchema TaskStatusNotificationParamsSchema TaskStatusNotificationSchema TaskStatusSchema
        TextContentSchema TextResourceContentsSchema TitledMultiSelectEnumSchemaSchema
        TitledSingleSelectEnumSchemaSchema ToolAnnotationsSchema ToolChoiceSchema ToolExecutionSchema
        ToolListChangedNotificationSchema ToolResultContentSchema ToolSchema ToolUseContentSchema
        UnsubscribeRequestParamsSchema UnsubscribeRequestSchema UntitledMultiSelectEnumSchemaSchema
        UntitledSingleSelectEnumSchemaSchema`,
    },
  ],
  'validation/ajv-provider': [{ home: 'shared/validators/ajv', values: 'AjvJsonSchemaValidator' }],
  'validation/cfworker-provider': [
    { home: 'shared/validators/cf-worker', values: 'CfWorkerJsonSchemaValidator', types: 'CfWorkerSchemaDraft' },
  ],
  'validation/types': [
    { home: 'shared', types: 'JsonSchemaType JsonSchemaValidator JsonSchemaValidatorResult jsonSchemaValidator' },
  ],
};
