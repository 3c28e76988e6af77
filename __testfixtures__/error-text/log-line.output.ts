import type { Client } from '@modelcontextprotocol/client';

export const isOurs = (line: string, _client: Client) => line.startsWith('[ShopMCP error]');
