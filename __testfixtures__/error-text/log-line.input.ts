import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export const isOurs = (line: string, _client: Client) => line.startsWith('[ShopMCP error]');
