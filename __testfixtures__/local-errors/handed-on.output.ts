import type { Client } from '@modelcontextprotocol/client';
import { ProtocolError, ProtocolErrorCode, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';

const asFault = (error: unknown): ProtocolError => (isMcpError(error) ? asProtocolError(error) : new ProtocolError(ProtocolErrorCode.InternalError, 'failed'));

export const ping = (client: Client) => client.ping().catch(asFault);
export const isUnknown = (error: unknown) => error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound;

/** Gives a timeout or a closed connection the numeric code that can be sent to a peer. */
function asProtocolError(error: ProtocolError | SdkError): ProtocolError {
  return error instanceof SdkError ? new ProtocolError(numericCode(error.code), error.message, error.data) : error;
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
