import type { Client } from '@modelcontextprotocol/client';

export async function countBlocks(client: Client): Promise<number> {
  const result = await client.callTool({ name: 'rows' });
  return result.content.length;
}
