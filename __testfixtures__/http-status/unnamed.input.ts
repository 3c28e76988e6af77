import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export async function connect(client: Client, url: URL) {
  try {
    await client.connect(new StreamableHTTPClientTransport(url));
  } catch (error) {
    const code = (error as { code?: number }).code;
    if (code === 401) return 'sign in';
    if (error instanceof SseError || error instanceof StreamableHTTPError) return error.code;
    throw new StreamableHTTPError(502, 'no answer');
  }
}
