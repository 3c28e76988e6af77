import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export const ping = (client: Client, signal: AbortSignal) =>
  client.ping({ signal }).catch((error: Error) => error.name === 'AbortError');
