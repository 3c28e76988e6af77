import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';

export { Client } from '@modelcontextprotocol/client';
export const isFromPeer = (error) => asV1Error(error).name === 'McpError';

/**
 * An error of the MCP SDK with the name, message and code that v1 gave it. Any other value stays as it is.
 * Code that tests the class, `code` or `status` of an error does not need this.
 * @template T
 * @param {T} error
 * @returns {T}
 */
function asV1Error(error) {
  /** @type {(name: string, fields: object) => T} */
  const view = (name, fields) =>
    Object.assign(new Error(), error, { name, constructor: { name } }, fields);
  if (isMcpError(error)) {
    const code = numericCode(error.code);
    return view('McpError', { code, message: `MCP error ${code}: ${error.message}` });
  }
  return error;
}

/**
 * The JSON-RPC number for the code of a timeout or a closed connection. Other codes stay as they are.
 * @template T
 * @param {T} code
 * @returns {Exclude<T, SdkErrorCode> | number}
 */
function numericCode(code) {
  if (code === SdkErrorCode.RequestTimeout) return -32001;
  if (code === SdkErrorCode.ConnectionClosed) return -32000;
  return /** @type {Exclude<T, SdkErrorCode>} */ (code);
}

/**
 * An error reply from the peer, a timeout, or a closed connection.
 * @param {unknown} error
 * @returns {error is ProtocolError | SdkError}
 */
function isMcpError(error) {
  if (!(error instanceof SdkError)) return error instanceof ProtocolError;
  return error.code === SdkErrorCode.RequestTimeout || error.code === SdkErrorCode.ConnectionClosed;
}
