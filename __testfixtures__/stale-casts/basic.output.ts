import type { Client } from '@modelcontextprotocol/client';

export async function rows(client: Client) {
  const result = await client.callTool({ name: 'rows' });
  return result.content as object[] as { type: 'row'; cells: string[] }[];
}
