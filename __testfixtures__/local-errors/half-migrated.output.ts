import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';

export const isSlow = (error: unknown) => isMcpError(error) && (error.code === SdkErrorCode.RequestTimeout || error.code === -32001);
export const slow = () => new ProtocolError(-32001 /* request timeout */, 'too slow');

/** An error reply from the peer, a timeout, or a closed connection. */
function isMcpError(error: unknown): error is ProtocolError | SdkError {
  if (!(error instanceof SdkError)) return error instanceof ProtocolError;
  return error.code === SdkErrorCode.RequestTimeout || error.code === SdkErrorCode.ConnectionClosed;
}
