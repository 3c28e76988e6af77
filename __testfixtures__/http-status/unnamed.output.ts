import type { Client } from '@modelcontextprotocol/client';
import {
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';

export async function connect(client: Client, url: URL) {
  try {
    await client.connect(new StreamableHTTPClientTransport(url));
  } catch (error) {
    const code = error instanceof SdkHttpError ? error.status : (error as { code?: number }).code;
    if (code === 401) return 'sign in';
    if (error instanceof SseError || isHttpError(error)) return isHttpError(error) ? httpStatusOf(error) : error.code;
    throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, 'no answer', { status: 502 });
  }
}

/** The HTTP status of a failed request, or -1 for an unexpected content type. */
function httpStatusOf(error: unknown): number {
  return error instanceof SdkHttpError ? error.status : -1;
}

/** An HTTP request that failed, or whose answer has an unexpected content type. */
function isHttpError(error: unknown): error is SdkError {
  if (error instanceof SdkHttpError) return true;
  return error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent;
}
