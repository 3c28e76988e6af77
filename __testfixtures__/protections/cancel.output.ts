import type { Client } from '@modelcontextprotocol/client';

export const ping = (client: Client, signal: AbortSignal) =>
  client.ping({ signal }).catch((error: Error) => error.name === 'AbortError');
