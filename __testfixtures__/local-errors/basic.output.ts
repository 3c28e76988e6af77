import type { Client } from '@modelcontextprotocol/client';
import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';

export async function isSlow(client: Client) {
  try {
    await client.ping();
  } catch (error) {
    return isMcpError(error) && (error.code === SdkErrorCode.RequestTimeout || error.code === -32001);
  }
}

/** An error reply from the peer, a timeout, or a closed connection. */
function isMcpError(error: unknown): error is ProtocolError | SdkError {
  if (!(error instanceof SdkError)) return error instanceof ProtocolError;
  return error.code === SdkErrorCode.RequestTimeout || error.code === SdkErrorCode.ConnectionClosed;
}
