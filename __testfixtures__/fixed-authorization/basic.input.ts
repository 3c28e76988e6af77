import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export const open = (url: URL, authProvider: OAuthClientProvider, headers: Record<string, string>) => [
  new StreamableHTTPClientTransport(url, { authProvider, requestInit: { headers } }),
  new StreamableHTTPClientTransport(url, { authProvider, requestInit: { headers: { 'x-shop': '7' } } }),
  new StreamableHTTPClientTransport(url, { requestInit: { headers } }),
];
