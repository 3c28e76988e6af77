import type { Client } from '@modelcontextprotocol/client';

export async function firstPage(client: Client) {
  const { tools, nextCursor } = await client.request({ method: 'tools/list' });
  return { tools, hasMore: nextCursor !== undefined };
}
