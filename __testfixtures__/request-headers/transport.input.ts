import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

export function deliver(transport: Transport, message: JSONRPCMessage, from: string) {
  transport.onmessage?.(message, { requestInfo: { headers: { from } } });
}
