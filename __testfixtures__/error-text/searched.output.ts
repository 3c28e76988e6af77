import type { Client } from '@modelcontextprotocol/client';
import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';

export const ping = (client: Client) => client.ping().catch((error) => asV1Error(error).message.includes('MCP error -32601'));

/**
 * An error of the MCP SDK with the name, message and code that v1 gave it. Any other value stays as it is.
 * Code that tests the class, `code` or `status` of an error does not need this.
 */
function asV1Error<T>(error: T): T {
  const view = (name: string, fields: object): T =>
    Object.assign(new Error(), error, { name, constructor: { name } }, fields);
  if (isMcpError(error)) {
    const code = numericCode(error.code);
    return view('McpError', { code, message: `MCP error ${code}: ${error.message}` });
  }
  return error;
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
