import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export async function finish(transport: StreamableHTTPClientTransport, callback: URL) {
  const code = callback.searchParams.get('code');
  if (code) await transport.finishAuth(code, callback.searchParams.get('iss') ?? undefined);
}
