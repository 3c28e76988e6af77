import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export async function finish(transport: StreamableHTTPClientTransport, callback: URL) {
  const code = callback.searchParams.get('code');
  if (code) await transport.finishAuth(code);
}
