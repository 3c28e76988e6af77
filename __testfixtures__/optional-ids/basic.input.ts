import { isJSONRPCError, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';

export function settle(message: JSONRPCMessage, pending: Set<RequestId>) {
  if (isJSONRPCError(message)) pending.delete(message.id);
}
