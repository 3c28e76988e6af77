// The two options of a transport that `createMcpHandler` lacks, as functions that are written into the user's file.
import type { FileContext } from '../../../src/rule/file-context.js';

function typesFor(file: FileContext): (name: string, before?: string) => string {
  return (name, before = ': ') => (file.source.isTypeScript ? before + file.imports.type(name, 'server') : '');
}

/** `enableJsonResponse`: the handler would answer clients of the 2025 protocol with an event stream. */
export function jsonHandler(file: FileContext): string {
  const type = typesFor(file);
  const value = (name: string): string => file.imports.value(name, 'server');
  return file.helper(
    'createJsonMcpHandler',
    (name) => `/** Like createMcpHandler, but clients of the 2025 protocol get plain JSON and not an event stream. */
function ${name}(factory${type('McpServerFactory')}, settings${type('CreateMcpHandlerOptions')} = {})${type('McpHttpHandler')} {
  const handler = ${value('createMcpHandler')}(factory, settings);
  return {
    ...handler,
    async fetch(request, options) {
      if (request.method !== 'POST' || !(await ${value('isLegacyRequest')}(request, options?.parsedBody, settings))) {
        return handler.fetch(request, options);
      }
      const server = await factory({ era: 'legacy', requestInfo: request });
      const transport = new ${value('WebStandardStreamableHTTPServerTransport')}({ ...settings, enableJsonResponse: true });
      await server.connect(transport);
      try {
        return await transport.handleRequest(request, options);
      } finally {
        await server.close();
      }
    },
  };
}`,
  );
}

/** `allowedHosts` and `allowedOrigins`. The SDK's own guards ignore the port and the scheme, so they let in more. */
export function headerChecks(file: FileContext): string {
  const type = typesFor(file);
  const lists = file.typed(': () => { allowedHosts?: string[]; allowedOrigins?: string[] }');
  return file.helper(
    'withHeaderChecks',
    (
      name,
    ) => `/** Guards against DNS rebinding: answers 403 unless the Host, and the Origin if there is one, are listed. */
function ${name}(handler${type('McpHttpHandler')}, lists${lists})${type('McpHttpHandler')} {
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
}`,
  );
}
