import { ProtocolError } from '@modelcontextprotocol/server';

export function rethrow(error: unknown): never {
  throw error instanceof ProtocolError ? error : new ProtocolError(-32001 /* request timeout */, 'too slow');
}
