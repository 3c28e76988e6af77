import type {
  FetchLike,
  OAuthClientProvider,
  SSEClientTransportOptions,
  StreamableHTTPClientTransportOptions,
} from '@modelcontextprotocol/client';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export const open = (url: URL, authProvider: OAuthClientProvider, headers: Record<string, string>) => [
  new StreamableHTTPClientTransport(url, keepFixedAuthorization({ authProvider, requestInit: { headers } })),
  new StreamableHTTPClientTransport(url, { authProvider, requestInit: { headers: { 'x-shop': '7' } } }),
  new StreamableHTTPClientTransport(url, { requestInit: { headers } }),
];

/** Lets an Authorization header in `requestInit` win over the OAuth token, which the SDK would prefer. */
function keepFixedAuthorization<T extends StreamableHTTPClientTransportOptions | SSEClientTransportOptions | undefined>(options: T): T {
  const fixed = new Headers(options?.requestInit?.headers).get('authorization');
  if (!options?.authProvider || fixed === null) return options;
  const send = options.fetch ?? fetch;
  const withFixed: FetchLike = (url, init) => {
    const headers = new Headers(init?.headers);
    if (headers.get('authorization')?.startsWith('Bearer ')) headers.set('authorization', fixed);
    return send(url, { ...init, headers });
  };
  return { ...options, fetch: withFixed };
}
