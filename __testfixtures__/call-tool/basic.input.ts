import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';

export const boil = (client: Client) => client.callTool({ name: 'boil' }, CallToolResultSchema, { timeout: 100 });
