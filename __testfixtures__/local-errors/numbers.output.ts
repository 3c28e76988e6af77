import type { Client } from '@modelcontextprotocol/client';
import { ProtocolError, ProtocolErrorCode, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';

const RETRIED = [-32001 /* request timeout */, ProtocolErrorCode.InternalError];

export async function ping(client: Client) {
  try {
    await client.ping();
  } catch (error) {
    if (RETRIED.includes(numericCode((error as ProtocolError).code))) return 'again';
    if (isMcpError(error)) throw new ProtocolError(numericCode(error.code), error.message);
    throw new ProtocolError(-32000 /* connection closed */, 'gone');
  }
}

/** The JSON-RPC number for the code of a timeout or a closed connection. Other codes stay as they are. */
function numericCode<T>(code: T): Exclude<T, SdkErrorCode> | number {
  if (code === SdkErrorCode.RequestTimeout) return -32001;
  if (code === SdkErrorCode.ConnectionClosed) return -32000;
  return code as Exclude<T, SdkErrorCode>;
}

/** An error reply from the peer, a timeout, or a closed connection. */
function isMcpError(error: unknown): error is ProtocolError | SdkError {
  if (!(error instanceof SdkError)) return error instanceof ProtocolError;
  return error.code === SdkErrorCode.RequestTimeout || error.code === SdkErrorCode.ConnectionClosed;
}
