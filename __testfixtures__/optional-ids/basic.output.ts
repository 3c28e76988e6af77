import { isJSONRPCErrorResponse, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/server';

export function settle(message: JSONRPCMessage, pending: Set<RequestId>) {
  if (isJSONRPCErrorResponse(message)) pending.delete(message.id as RequestId);
}
