import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export const ping = (client: Client) => client.ping().catch((error: Error) => error.name === '$ZodError');
