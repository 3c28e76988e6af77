import type { Client } from '@modelcontextprotocol/client';

export const ping = (client: Client) => client.ping().catch((error: Error) => error.name === '$ZodError');
