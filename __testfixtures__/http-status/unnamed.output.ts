import type { Client } from '@modelcontextprotocol/client';
import { SdkErrorCode, SdkHttpError, SseError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export async function connect(client: Client, url: URL) {
  try {
    await client.connect(new StreamableHTTPClientTransport(url));
  } catch (error) {
    const code = error instanceof SdkHttpError ? error.status : (error as { code?: number }).code;
    if (code === 401) return 'sign in';
    if (error instanceof SseError || error instanceof SdkHttpError) return error instanceof SdkHttpError ? error.status : error.code;
    throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, 'no answer', { status: 502 });
  }
}
