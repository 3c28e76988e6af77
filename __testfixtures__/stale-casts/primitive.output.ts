import type { Client } from '@modelcontextprotocol/client';

export async function relay(client: Client) {
  const result = await client.callTool({ name: 'rows' });
  return { body: (result as Record<string, unknown>).content as string };
}
