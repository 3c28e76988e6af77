// Code that was written for MCP SDK v1 gets v2 objects here, by ways that could not be followed in the source.
// Once it uses v2's members (registerTool() and its siblings, mcpReq and http), remove the calls and delete this file.

const MOVED = [
  { old: 'signal', group: 'mcpReq', name: 'signal' },
  { old: 'requestId', group: 'mcpReq', name: 'id' },
  { old: '_meta', group: 'mcpReq', name: '_meta' },
  { old: 'sendRequest', group: 'mcpReq', name: 'send' },
  { old: 'sendNotification', group: 'mcpReq', name: 'notify' },
  { old: 'authInfo', group: 'http', name: 'authInfo' },
  { old: 'closeSSEStream', group: 'http', name: 'closeSSE' },
  { old: 'closeStandaloneSSEStream', group: 'http', name: 'closeStandaloneSSE' },
];

/** Reads a member of anything. */
function read(owner, key) {
  return typeof owner === 'object' && owner !== null ? Reflect.get(owner, key) : undefined;
}

/** Gives a v2 context the members that v1 had, beside its own. Anything else stays as it is. */
export function withV1Members(context) {
  if (typeof context !== 'object' || !context || !read(context, 'mcpReq') || read(context, 'signal')) return context;
  for (const { old, group, name } of MOVED) {
    Object.defineProperty(context, old, {
      configurable: true,
      enumerable: true,
      get: () => read(read(context, group), name),
      set(/** @type {unknown} */ value) {
        Reflect.set(context, group, Object.assign(read(context, group) ?? {}, { [name]: value }));
      },
    });
  }
  const request = read(read(context, 'http'), 'req');
  if (request instanceof Request) {
    const headers = {};
    request.headers.forEach((value, key) => {
      Reflect.set(headers, key, value);
    });
    Reflect.set(context, 'requestInfo', { headers, url: new URL(request.url) });
  }
  return context;
}

/** The same handler, whose context also has the members that v1 had. */
export function withV1Context(handler) {
  if (typeof handler !== 'function') return handler;
  return new Proxy(handler, {
    /** @returns {unknown} */
    apply(target, self, args) {
      withV1Members(args[args.length - 1]);
      return Reflect.apply(target, self, args);
    },
  });
}

/** v1 took an object for a shape if it was empty or had a schema in it. */
function isShape(value) {
  if (typeof value !== 'object' || !value || read(value, '_def') || read(value, '_zod')) return false;
  const fields = Object.values(value);
  return fields.length === 0 || fields.some((field) => read(field, '_def') ?? read(field, '_zod'));
}

/** The config that v1 made of the arguments between a name and a handler. */
function configOf(method, values) {
  const description = typeof values[0] === 'string' ? values.shift() : undefined;
  if (method === 'prompt') return { description, argsSchema: values[0] };
  return { description, inputSchema: isShape(values[0]) ? values.shift() : undefined, annotations: values[0] };
}

/**
 * The methods by which v1 registered, for a v2 server. Calls on anything else are passed on as they are.
 * `adapt` makes a schema that v2 takes of one in zod 3.
 */
export function withV1Methods(server, adapt) {
  /** Calls one of them. */
  function register(method, args) {
    const target = method.replace(/^[tpr](?!egister)/, (first) => `register${first.toUpperCase()}`);
    const isV2 = !read(server, 'tool') && (target === method ? read(server, 'isConnected') : !read(server, method));
    const own = /** @type {(...all: unknown[]) => import('@modelcontextprotocol/server').RegisteredTool} */ (read(server, isV2 ? target : method));
    if (!isV2) return own.apply(server, args);
    const [name, ...middle] = args.slice(0, -1);
    const handler = withV1Context(args[args.length - 1]);
    if (target === 'registerResource') return own.call(server, name, middle[0], middle[1] ?? {}, handler);
    const config = target === method ? { .../** @type {Record<string, unknown>} */ (middle[0]) } : configOf(method, middle);
    for (const key of ['inputSchema', 'outputSchema', 'argsSchema']) {
      if (adapt && config[key]) config[key] = Reflect.apply(adapt, undefined, [config[key]]);
    }
    return own.call(server, name, config, handler);
  }
  return {
    tool: (...args) => register('tool', args),
    prompt: (...args) => register('prompt', args),
    resource: (...args) => register('resource', args),
    registerTool: (...args) => register('registerTool', args),
    registerPrompt: (...args) => register('registerPrompt', args),
    registerResource: (...args) => register('registerResource', args),
  };
}
