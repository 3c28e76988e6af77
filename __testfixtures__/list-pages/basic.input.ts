import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function firstPage(client: Client) {
  const { tools, nextCursor } = await client.listTools();
  return { tools, hasMore: nextCursor !== undefined };
}
