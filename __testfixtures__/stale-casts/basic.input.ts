import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function rows(client: Client) {
  const result = await client.callTool({ name: 'rows' });
  return result.content as { type: 'row'; cells: string[] }[];
}
