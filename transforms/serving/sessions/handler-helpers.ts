// The two options of a transport that `createMcpHandler` lacks, as generated functions.
import type { FileContext } from '../../../src/rule/file-context.js';
import { HelperModule, helperIn, type SharedHelper } from '../../../src/rule/shared-helpers.js';

const module = new HelperModule('mcp-handlers', /\benableJsonResponse\b|\benableDnsRebindingProtection\b/);

const JSON_HANDLER: SharedHelper = {
  name: 'createJsonMcpHandler',
  module,
  code(name, { doc, type, typed, value }) {
    const [factory, options, result] = ['McpServerFactory', 'CreateMcpHandlerOptions', 'McpHttpHandler'].map((it) =>
      type(it, 'server'),
    );
    const about = 'Like createMcpHandler, but clients of the 2025 protocol get plain JSON and not an event stream.';
    return `${doc(about, `@param {${factory}} factory`, `@param {${options}} [settings]`, `@returns {${result}}`)}
function ${name}(factory${typed(`: ${factory}`)}, settings${typed(`: ${options}`)} = {})${typed(`: ${result}`)} {
  const handler = ${value('createMcpHandler', 'server')}(factory, settings);
  return {
    ...handler,
    async fetch(request, options) {
      if (request.method !== 'POST' || !(await ${value('isLegacyRequest', 'server')}(request, options?.parsedBody, settings))) {
        return handler.fetch(request, options);
      }
      const server = await factory({ era: 'legacy', requestInfo: request });
      const transport = new ${value('WebStandardStreamableHTTPServerTransport', 'server')}({ ...settings, enableJsonResponse: true });
      await server.connect(transport);
      try {
        return await transport.handleRequest(request, options);
      } finally {
        await server.close();
      }
    },
  };
}`;
  },
};

const HEADER_CHECKS: SharedHelper = {
  name: 'withHeaderChecks',
  module,
  code(name, { doc, type, typed }) {
    const handler = type('McpHttpHandler', 'server');
    const lists = '() => { allowedHosts?: string[]; allowedOrigins?: string[] }';
    const about =
      'Guards against DNS rebinding: answers 403 unless the Host, and the Origin if there is one, are listed.';
    return `${doc(about, `@param {${handler}} handler`, `@param {${lists}} lists`, `@returns {${handler}}`)}
function ${name}(handler${typed(`: ${handler}`)}, lists${typed(`: ${lists}`)})${typed(`: ${handler}`)} {
  return {
    ...handler,
    async fetch(request, options) {
      const { allowedHosts = [], allowedOrigins = [] } = lists();
      const host = request.headers.get('host') ?? '';
      const origin = request.headers.get('origin');
      const badHost = allowedHosts.length > 0 && !allowedHosts.includes(host);
      const badOrigin = origin && allowedOrigins.length > 0 && !allowedOrigins.includes(origin);
      if (!badHost && !badOrigin) return handler.fetch(request, options);
      const message = badHost ? \`Invalid Host header: \${host}\` : \`Invalid Origin header: \${origin}\`;
      return Response.json({ jsonrpc: '2.0', error: { code: -32000, message }, id: null }, { status: 403 });
    },
  };
}`;
  },
};

/** `enableJsonResponse`: the handler would answer clients of the 2025 protocol with an event stream. */
export function jsonHandler(file: FileContext): string {
  return helperIn(file, JSON_HANDLER);
}

/** `allowedHosts` and `allowedOrigins`. The SDK's own guards ignore the port and the scheme, so they let in more. */
export function headerChecks(file: FileContext): string {
  return helperIn(file, HEADER_CHECKS);
}
