// Code that was written for MCP SDK v1 gets v2 objects here, by ways that could not be followed in the source.
// Once it uses v2's members (mcpReq and http), remove the calls and delete this file.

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
