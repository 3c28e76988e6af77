import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';

export function deliver(transport: Transport, message: JSONRPCMessage, from: string) {
  transport.onmessage?.(message, { request: new Request('http://localhost/mcp', { headers: { from } }) });
}
