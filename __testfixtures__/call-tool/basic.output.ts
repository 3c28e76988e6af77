import type { Client } from '@modelcontextprotocol/client';

export const boil = (client: Client) => client.callTool({ name: 'boil' }, { timeout: 100 });
